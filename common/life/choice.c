// The rule by which a world chooses its engine.
#include "life/choice.h"

#include "life/transfer.h"

#define USUAL_CHUNK_EFFORT 30.0
#define FULL_CREDIT (400 * MILLISECOND_EFFORT)

enum {
    STEP_SHARE = 16,  // a trial may lose this part of what tiles would need for the step
    FIRST_SHARE = 32, // of the credit, which tiles would need for a trial's first leap
    MAX_LOSSES = 7,
};

static double least(double a, double b) {
    return a < b ? a : b;
}

// With less, a trial would be over before it had paid for copying the cells.
static double least_credit(double chunks) {
    return 4 * TRANSFER_CHUNK_EFFORT * chunks + MILLISECOND_EFFORT / 4;
}

static double full_credit(double chunks) {
    return least_credit(chunks) + FULL_CREDIT;
}

static double trial_credit(Outlook outlook) {
    return least(full_credit(outlook.chunks),
                 outlook.generations * outlook.generation_effort / STEP_SHARE);
}

double choice_wait(const Choice *choice, Outlook outlook) {
    double credit = trial_credit(outlook);
    if (credit < least_credit(outlook.chunks))
        return __builtin_inf();
    return credit * ((1 << choice->losses) - 1) - choice->waited;
}

void choice_note_tiles(Choice *choice, double effort) {
    choice->waited += effort;
}

int choice_begin_trial(Choice *choice, Outlook outlook) {
    choice->credit = trial_credit(outlook);
    choice->chunk_effort = outlook.generation_effort / outlook.chunks;
    double generations = choice->credit / FIRST_SHARE / outlook.generation_effort;
    return 63 - __builtin_clzll((uint64_t)generations | 1);
}

void choice_begin_hashed(Choice *choice, double chunks) {
    choice->credit = full_credit(chunks);
    choice->chunk_effort = USUAL_CHUNK_EFFORT;
}

static double tile_effort(const Choice *choice, double chunks, int64_t generations) {
    return choice->chunk_effort * (chunks + 1) * (double)generations;
}

double choice_allowance(const Choice *choice, double chunks, int64_t generations) {
    return choice->credit + tile_effort(choice, chunks, generations);
}

// However much was saved, a pattern that turns chaotic soon goes back to tiles.
void choice_note_leap(Choice *choice, double chunks, int64_t generations, double effort) {
    choice->credit += tile_effort(choice, chunks, generations) - effort;
    if (choice->credit >= full_credit(chunks))
        *choice = (Choice){.credit = full_credit(chunks), .chunk_effort = choice->chunk_effort};
}

void choice_note_loss(Choice *choice) {
    choice->losses += choice->losses < MAX_LOSSES;
    choice->waited = 0;
}
