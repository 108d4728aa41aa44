// The rule by which a world chooses its engine. It is a race, in a meter's units of effort.
//
// A leap may take the effort that tiles would have needed for its generations, plus a credit. What
// it saves adds to the credit and what it overspends comes out of it. A leap that uses all of that
// up has lost, and tiles take over.
//
// Tiles give hashing a trial, with a credit to start on, when a step is long enough to be worth it.
// Each loss in a row doubles the wait for the next trial.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Starts as {0}.
typedef struct Choice {
    int losses;
    double waited; // on tiles, since the last
    double credit;
    double chunk_effort; // of tiles, for a chunk and a generation, when they last ran
} Choice;

// What tiles have before them.
typedef struct Outlook {
    double chunks;
    double generation_effort;
    double generations;
} Outlook;

// The effort that tiles are to spend before a trial. It is infinite for a step that is too short.
double choice_wait(const Choice *choice, Outlook outlook);
void choice_note_tiles(Choice *choice, double effort);

// Returns the stride for its first leap.
int choice_begin_trial(Choice *choice, Outlook outlook);
// For a world that comes as a tree, which tiles have never run.
void choice_begin_hashed(Choice *choice, double chunks);

// The effort that the leap may still take.
double choice_allowance(const Choice *choice, double chunks, int64_t generations);
// `generations` is 0 until the leap ends.
void choice_note_leap(Choice *choice, double chunks, int64_t generations, double effort);
void choice_note_loss(Choice *choice);
