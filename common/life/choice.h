// The rule by which a world chooses its engine. It is a race, in a meter's units of effort.
//
// A leap that takes more effort than tiles would have runs into debt, and one that takes less pays
// debt off. Hashing has a credit, which is a small part of what tiles would need for the rest of
// the step. Once its debt passes that, it has lost, and tiles take over.
//
// Tiles give hashing a trial when that credit would pay for copying the cells. After a loss they
// first run for four times the effort that it wasted, and twice as long again with each loss in a
// row.
#pragma once

#include <stdint.h>

typedef struct Choice {
    double debt;
    double wait;         // the effort that tiles are still to spend before a trial
    double chunk_effort; // of tiles, for a chunk and a generation, when they last ran
    int losses;
} Choice;

// What a step has before it.
typedef struct Outlook {
    double chunks;
    double generations;
} Outlook;

Choice choice_make(void);

// What each chunk will take in the tiles' next generation.
void choice_note_pace(Choice *choice, double chunk_effort);
void choice_note_tiles(Choice *choice, double effort);
// The stride of a trial's first leap, or -1 if tiles are to go on.
int choice_offer_trial(const Choice *choice, Outlook outlook);

// The effort that a leap of so many generations may still take.
double choice_allowance(const Choice *choice, Outlook outlook, int64_t generations);
// `generations` is 0 until the leap ends.
void choice_note_leap(Choice *choice, Outlook outlook, int64_t generations, double effort);
void choice_note_loss(Choice *choice, Outlook outlook);
