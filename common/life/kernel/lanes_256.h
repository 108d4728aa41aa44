// The vector operations that AVX2 and AVX-512 share: one vector is a whole block.
#pragma once

#include "life/kernel/inline.h"
#include "life/kernel/table.h"

#include <immintrin.h>

typedef uint16_t Lanes __attribute__((vector_size(32)));
typedef uint32_t Pairs __attribute__((vector_size(32)));

// `rows[i]` is `upper` moved up by i + phase * 14 rows, with those of `lower` following on.
KERNEL_INLINE void lanes_slide(Lanes upper, Lanes lower, int phase, Lanes rows[3]) {
    __m256i middle = _mm256_permute2x128_si256((__m256i)upper, (__m256i)lower, 0x21);
    if (phase == 0) {
        rows[0] = upper;
        rows[1] = (Lanes)_mm256_alignr_epi8(middle, (__m256i)upper, 2);
        rows[2] = (Lanes)_mm256_alignr_epi8(middle, (__m256i)upper, 4);
    } else {
        rows[0] = (Lanes)_mm256_alignr_epi8((__m256i)lower, middle, 12);
        rows[1] = (Lanes)_mm256_alignr_epi8((__m256i)lower, middle, 14);
        rows[2] = lower;
    }
}

// The OR of all lanes.
KERNEL_INLINE uint32_t pairs_merge(Pairs pairs) {
    __m128i half =
        _mm256_castsi256_si128((__m256i)pairs) | _mm256_extracti128_si256((__m256i)pairs, 1);
    half |= _mm_shuffle_epi32(half, 0x4E);
    return (uint32_t)_mm_cvtsi128_si32(half | _mm_shuffle_epi32(half, 0xB1));
}

// Moves bit `from` of every byte to bit `to`. The other bits are left to the caller to mask.
KERNEL_INLINE __m256i move_bit(Lanes bytes, int from, int to) {
    return (__m256i)(from > to ? bytes >> (from - to) : bytes << (to - from));
}

// In every byte, the three cells of a row around the cell in bit `bit`.
KERNEL_INLINE __m256i triples(const Lanes row[3], int bit) {
    return (bit < 6 ? move_bit(row[0], bit, 0) : move_bit(row[2], bit, 2)) & _mm256_set1_epi8(7);
}
