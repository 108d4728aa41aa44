// Seeded pseudo-random numbers (SplitMix64). Never for secrets.
#pragma once

#include <stdint.h>

typedef struct Random {
    uint64_t state; // any seed will do
} Random;

// Spreads every bit of the value over the whole result.
static inline uint64_t random_mix(uint64_t value) {
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
    value = (value ^ value >> 27) * 0x94D049BB133111EB;
    return value ^ value >> 31;
}

static inline uint64_t random_next(Random *random) {
    return random_mix(random->state += 0x9E3779B97F4A7C15);
}

// From `low` to `high`, both included.
static inline int64_t random_between(Random *random, int64_t low, int64_t high) {
    return low + (int64_t)(random_next(random) % (uint64_t)(high - low + 1));
}
