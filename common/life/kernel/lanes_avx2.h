// The vector operations that a kernel needs, in AVX2.
#pragma once

#include "life/kernel/lanes_256.h"
#include "life/kernel/lanes_binary.h"

// Looks up each cell's neighbourhood, 32 cells at a time. Four of its bits index a byte shuffle,
// two choose among four shuffles, and the bottom row chooses a bit of the byte.
KERNEL_INLINE Lanes lanes_look_up(const Table *table, Lanes cells[3][3]) {
    __m256i quarters[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        quarters[i] =
            _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)&table->bits[16 * i]));
    __m256i powers = _mm256_set1_epi64x((int64_t)0x8040201008040201);

    __m256i next = _mm256_setzero_si256();
#pragma GCC unroll 8
    for (int bit = 0; bit < 8; bit++) {
        __m256i index =
            triples(cells[0], bit) | (move_bit(cells[1][0], bit, 3) & _mm256_set1_epi8(8));
        __m256i center = move_bit(cells[1][1], bit, 7);
        __m256i east_dead = _mm256_blendv_epi8(_mm256_shuffle_epi8(quarters[0], index),
                                               _mm256_shuffle_epi8(quarters[1], index), center);
        __m256i east_alive = _mm256_blendv_epi8(_mm256_shuffle_epi8(quarters[2], index),
                                                _mm256_shuffle_epi8(quarters[3], index), center);
        __m256i entry = _mm256_blendv_epi8(east_dead, east_alive, move_bit(cells[1][2], bit, 7));
        __m256i wanted = _mm256_shuffle_epi8(powers, triples(cells[2], bit));
        next |= _mm256_cmpeq_epi8(entry & wanted, wanted) & _mm256_set1_epi8((char)(1 << bit));
    }
    return (Lanes)next;
}
