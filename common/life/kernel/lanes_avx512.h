// The vector operations that a kernel needs, in AVX-512. The vectors stay at 256 bits, which is one
// block. What it gains is any logic of three inputs, and a shift across two, in one instruction.
#pragma once

#include "life/kernel/lanes_256.h"

// The logic's own expression, on these three bytes, gives its truth table.
#define LANES_GATE(logic, a, b, c)                                                                 \
    ((Lanes)_mm256_ternarylogic_epi32((__m256i)(a), (__m256i)(b), (__m256i)(c),                    \
                                      logic(0xF0, 0xCC, 0xAA)))

#define LANES_SHIFT_RIGHT(low, high, bits)                                                         \
    ((Lanes)_mm256_shrdi_epi16((__m256i)(low), (__m256i)(high), bits))
#define LANES_SHIFT_LEFT(high, low, bits)                                                          \
    ((Lanes)_mm256_shldi_epi16((__m256i)(high), (__m256i)(low), bits))

// Looks up each cell's neighbourhood, 32 cells at a time. Its upper two rows index a permutation of
// the table's 64 bytes, and the bottom row chooses a bit of the byte.
KERNEL_INLINE Lanes lanes_look_up(const Table *table, Lanes cells[3][3]) {
    __m256i first = _mm256_loadu_si256((const void *)&table->bits[0]);
    __m256i second = _mm256_loadu_si256((const void *)&table->bits[32]);
    __m256i powers = _mm256_set1_epi64x((int64_t)0x8040201008040201);

    __m256i next = _mm256_setzero_si256();
#pragma GCC unroll 8
    for (int bit = 0; bit < 8; bit++) {
        __m256i index = triples(cells[0], bit) | _mm256_slli_epi16(triples(cells[1], bit), 3);
        __m256i entry = _mm256_permutex2var_epi8(first, index, second);
        __m256i wanted = _mm256_shuffle_epi8(powers, triples(cells[2], bit));
        next |= _mm256_cmpeq_epi8(entry & wanted, wanted) & _mm256_set1_epi8((char)(1 << bit));
    }
    return (Lanes)next;
}
