// The rule by which a world chooses its engine.
#include "life/choice.h"

#include "life/transfer.h"

#define USUAL_CHUNK_EFFORT 32.0
#define MAX_CREDIT (400 * MILLISECOND_EFFORT) // so that a step without end soon gives up too

enum {
    STEP_SHARE = 16, // the credit is this part of the step
    FIRST_SHARE = 4, // and tiles would need this part of it for a trial's first leap
    MAX_LOSSES = 5,
};

static double least(double a, double b) {
    return a < b ? a : b;
}

static double most(double a, double b) {
    return a > b ? a : b;
}

Choice choice_make(void) {
    return (Choice){.chunk_effort = USUAL_CHUNK_EFFORT};
}

// To copy the cells to the other engine and back.
static double change_effort(Outlook outlook) {
    return 2 * TRANSFER_CHUNK_EFFORT * outlook.chunks + MILLISECOND_EFFORT / 4;
}

static double tile_effort(const Choice *choice, Outlook outlook, int64_t generations) {
    return choice->chunk_effort * outlook.chunks * (double)generations;
}

// What is busier than usual mostly dies down, and leaves tiles less to do than it seems.
static double share_of_step(const Choice *choice, Outlook outlook) {
    return least(choice->chunk_effort, USUAL_CHUNK_EFFORT) * outlook.chunks * outlook.generations /
           STEP_SHARE;
}

static double credit(const Choice *choice, Outlook outlook) {
    return most(least(share_of_step(choice, outlook), MAX_CREDIT), change_effort(outlook));
}

void choice_note_pace(Choice *choice, double chunk_effort) {
    choice->chunk_effort = chunk_effort;
}

void choice_note_tiles(Choice *choice, double effort) {
    choice->wait -= effort;
}

int choice_offer_trial(const Choice *choice, Outlook outlook) {
    if (choice->wait > 0 || share_of_step(choice, outlook) < change_effort(outlook))
        return -1;
    double generations = credit(choice, outlook) / FIRST_SHARE / tile_effort(choice, outlook, 1);
    return 63 - __builtin_clzll((uint64_t)generations | 1);
}

double choice_allowance(const Choice *choice, Outlook outlook, int64_t generations) {
    return credit(choice, outlook) - choice->debt + tile_effort(choice, outlook, generations);
}

// Nothing is saved up, so a pattern that turns chaotic goes back to tiles as soon as any other.
void choice_note_leap(Choice *choice, Outlook outlook, int64_t generations, double effort) {
    choice->debt += effort - tile_effort(choice, outlook, generations);
    if (choice->debt < -change_effort(outlook))
        choice->losses = 0;
    choice->debt = most(choice->debt, 0);
}

void choice_note_loss(Choice *choice, Outlook outlook) {
    choice->losses += choice->losses < MAX_LOSSES;
    choice->wait = (choice->debt + change_effort(outlook)) * (2 << choice->losses);
    choice->debt = 0;
}
