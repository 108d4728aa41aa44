// Chooses how far each leap goes. A stride of k is 2^k generations.
//
// Strides double, so that a long step shows progress early and still ends in few leaps. They go
// k, k, k+1, k+2, so each starts at a multiple of its own length, and meets the squares that the
// one before has met.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    SHORT_STRIDE = 8, // for a pattern of which nothing is known
    LONGEST_STRIDE = 60,
};

typedef struct Strides {
    int longest;
    int holds;          // leaps to make before it grows
    bool is_paused;     // whether the leap under way has outlasted a budget
    double effort;      // of that leap so far
    double last_effort; // of the one before, for each generation
} Strides;

Strides strides_make(int first);
// For a step that has so many generations left.
int strides_next(const Strides *strides, int64_t generations);

void strides_note_halt(Strides *strides, double effort, bool is_pause);
void strides_note_leap(Strides *strides, int stride, double effort);
// The leap could not be made.
void strides_note_failure(Strides *strides, int stride);
void strides_note_edit(Strides *strides);
