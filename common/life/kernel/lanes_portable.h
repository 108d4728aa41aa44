// The vector operations that a kernel needs, in the compiler's own 128-bit vectors, which become
// SSE2 or NEON: one vector is half a block.
#pragma once

#include "life/kernel/inline.h"
#include "life/kernel/lanes_binary.h"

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

// Looks up the neighbourhood of each cell that has a live cell in it, one by one.
KERNEL_INLINE Lanes lanes_look_up(const uint8_t table[64], Lanes cells[3][3]) {
    Lanes next = {0};
    for (int y = 0; y < 8; y++) {
        uint32_t rows[3];
        for (int i = 0; i < 3; i++)
            rows[i] = cells[i][0][y] | (uint32_t)cells[i][2][y] << 2;
        uint32_t any = rows[0] | rows[1] | rows[2];
        uint32_t row = 0;
        for (uint32_t left = (any | any >> 1 | any >> 2) & 0xFFFF; left; left &= left - 1) {
            int x = __builtin_ctz(left);
            uint32_t entry = table[(rows[0] >> x & 7) | (rows[1] >> x & 7) << 3];
            row |= (entry >> (rows[2] >> x & 7) & 1) << x;
        }
        next[y] = (uint16_t)row;
    }
    return next;
}
