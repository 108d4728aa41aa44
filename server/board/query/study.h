// A study: work on private copies of cells, such as a preview or a census. It runs on a worker, and
// no other request waits for it. Of each kind, an address has one at a time on the workers that
// also read patterns.
#pragma once

#include "board/scheduler.h"
#include "life/world.h"

typedef struct Study Study;

typedef struct StudyMethod {
    // Does a little, and returns whether there is more to do. It ends with the command's result
    // filled in, or its error set.
    bool (*work)(Study *study, Command *command, void *state);
    void (*release)(void *state);
} StudyMethod;

// Whether the command may begin one now. If not, the handler is to return `outcome`.
bool study_admit(const Parts *parts, Command *command, Outcome *outcome);
// Copies the area of the board, with its rule and generation, and charges for that. It fails if the
// cells take more than `max_chunks`.
bool study_copy_cells(const Parts *parts, Command *command, Rect area, int64_t max_chunks,
                      Pattern *cells);
// The method outlives the study.
Outcome study_start(const Parts *parts, Command *command, const StudyMethod *method, void *state);

// For its work.

// Steps a world by one generation, and counts its chunks as effort.
void study_step(Study *study, World *world);
// In units of one chunk stepped once.
void study_add_effort(Study *study, int64_t effort);
int64_t study_effort(const Study *study);
int64_t study_now_ns(const Study *study);
// Whether its sender has gone, or its board is closing.
bool study_is_abandoned(const Study *study);
// For work that cannot be sliced: from the next call on, it is on a worker where it may take
// seconds.
void study_take_time(Study *study);
bool study_has_time(const Study *study);
