// The vector operations that a kernel needs, in the compiler's own 128-bit vectors, which become
// SSE2 or NEON: one vector is half a block.
#pragma once

#include "life/kernel/inline.h"
#include "life/kernel/lanes_binary.h"
#include "life/kernel/table.h"

typedef uint16_t Lanes __attribute__((vector_size(16)));
typedef uint32_t Pairs __attribute__((vector_size(16)));

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (Lanes){__VA_ARGS__})
#endif

#define WINDOW(a, b, n)                                                                            \
    SHUFFLE(a, b, n, (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7)

#ifdef __SSE2__
// SSE2 cannot shuffle two vectors into one, but it can shift each.
#define SLIDE(a, b, n) (WINDOW(a, (Lanes){0}, n) | WINDOW((Lanes){0}, b, n))
#else
#define SLIDE(a, b, n) WINDOW(a, b, n)
#endif

// `rows[i]` is `upper` moved up by i + phase * 6 rows, with those of `lower` following on.
KERNEL_INLINE void lanes_slide(Lanes upper, Lanes lower, int phase, Lanes rows[3]) {
    if (phase == 0) {
        rows[0] = upper;
        rows[1] = SLIDE(upper, lower, 1);
        rows[2] = SLIDE(upper, lower, 2);
    } else {
        rows[0] = SLIDE(upper, lower, 6);
        rows[1] = SLIDE(upper, lower, 7);
        rows[2] = lower;
    }
}

// The OR of all lanes.
KERNEL_INLINE uint32_t pairs_merge(Pairs pairs) {
    typedef uint64_t Words __attribute__((vector_size(16)));
    uint64_t word = ((Words)pairs)[0] | ((Words)pairs)[1];
    return (uint32_t)(word | word >> 32);
}

// The polynomial with these eight coefficients, in the three cells of a row.
KERNEL_INLINE Lanes evaluate_row(const Lanes terms[8], const Lanes row[3]) {
    Lanes low = terms[0] ^ (row[0] & terms[1]) ^ (row[1] & (terms[2] ^ (row[0] & terms[3])));
    Lanes high = terms[4] ^ (row[0] & terms[5]) ^ (row[1] & (terms[6] ^ (row[0] & terms[7])));
    return low ^ (row[2] & high);
}

// SSE2 has no byte shuffle, so this evaluates the table's polynomial, a row of the square at a
// time. The first two cells have only 16 polynomials, which are worked out once.
__attribute__((noinline)) static Lanes lanes_look_up(const Table *table, Lanes cells[3][3]) {
    Lanes products[4] = {~(Lanes){0}, cells[0][0], cells[0][1], cells[0][0] & cells[0][1]};
    Lanes sums[16];
    sums[0] = (Lanes){0};
#pragma GCC unroll 15
    for (unsigned set = 1; set < 16; set++)
        sums[set] = sums[set & (set - 1)] ^ products[__builtin_ctz(set)];

    Lanes outer[8];
    const uint8_t *terms = table->terms;
    for (int i = 0; i < 8; i++) {
        Lanes inner[8];
#pragma GCC unroll 8
        for (int j = 0; j < 8; j++, terms += 2)
            inner[j] = sums[terms[0]] ^ (cells[0][2] & sums[terms[1]]);
        outer[i] = evaluate_row(inner, cells[1]);
    }
    return evaluate_row(outer, cells[2]);
}
