// The operations on three inputs, for processors whose instructions take two.
#pragma once

// `logic` is a macro of three operands.
#define LANES_GATE(logic, a, b, c) logic(a, b, c)

// In each lane, `high` and `low` side by side are shifted by 1 to 15 bits. This is what is then in
// the place of `low`, or of `high`.
#define LANES_SHIFT_RIGHT(low, high, bits) ((low) >> (bits) | (high) << (16 - (bits)))
#define LANES_SHIFT_LEFT(high, low, bits) ((high) << (bits) | (low) >> (16 - (bits)))
