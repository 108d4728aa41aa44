// Admitting studies, slicing them and charging for them.
#include "board/query/study.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/game.h"
#include "life/shape_world.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdlib.h>

// About what a chunk takes in a world.
#define WORLD_BYTES_PER_CHUNK (4 * sizeof(Bitmap))
#define EFFORT_PER_UNIT_OF_READING 4
// This bounds a slice if the clock stands still.
#define MAX_EFFORT_PER_SLICE 20000

struct Study {
    const Parts *parts;
    Command *command;
    const StudyMethod *method;
    void *state;
    Thread on;
    int64_t effort, spent_ns;
};

bool study_admit(const Parts *parts, Command *command, Outcome *outcome) {
    AsideCount alike = scheduler_count_aside(parts->scheduler, command);
    bool must_wait =
        alike.of_connection > 0 || (command->role != ROLE_ADMIN &&
                                    (alike.of_address > 0 || alike.all >= MAX_STUDIES_PER_BOARD));
    *outcome = must_wait ? OUTCOME_WAITING : OUTCOME_DONE;
    return !must_wait && billing_may_study(parts->billing, command, &command->result.error);
}

static bool check_size(const Parts *parts, Command *command, Rect area, int64_t max_chunks,
                       int64_t *chunks) {
    Error *error = &command->result.error;
    World *world = game_world(parts->game);
    *chunks = world_count_chunks(world, area, FEW_COPIED_CHUNKS + 1);
    if (*chunks <= FEW_COPIED_CHUNKS)
        return true;
    if (!billing_may_pause(parts->billing, command, error))
        return false;
    *chunks = world_count_chunks(world, area, max_chunks + 1);
    billing_charge_pause(parts->billing, command, *chunks);
    return *chunks <= max_chunks ||
           error_set(error, ERROR_TOO_LARGE,
                     "there are too many cells here: %s looks at no more than %" PRId64
                     " chunks of 64x64",
                     request_name(command->request.type), max_chunks);
}

bool study_copy_cells(const Parts *parts, Command *command, Rect area, int64_t max_chunks,
                      Pattern *cells) {
    World *world = game_world(parts->game);
    int64_t began_ns = parts_now_ns(parts);
    int64_t chunks;
    bool fits = check_size(parts, command, area, max_chunks, &chunks);
    if (fits) {
        *cells = (Pattern){.shape = shape_from_world(world, area),
                           .rule = *world_rule(world),
                           .generation = world_generation(world),
                           .boundaries = boundaries_around(world_boundaries(world), area)};
        game_stamp(parts->game, &command->result);
    }
    billing_charge_reading(parts->billing, command, chunks * READING_PER_CHUNK,
                           parts_now_ns(parts) - began_ns);
    return fits;
}

static Next run_slice(Task *task, void *state) {
    Study *study = state;
    if (study_is_abandoned(study)) {
        error_format(task_error(task), ERROR_CANCELLED, "nobody waits for the answer");
        return TASK_DONE;
    }
    Thread on = study->on;
    int64_t began_ns = study_now_ns(study);
    int64_t most_effort = study->effort + MAX_EFFORT_PER_SLICE;
    bool has_more;
    do
        has_more = study->method->work(study, study->command, study->state);
    while (has_more && study->on == on && study->effort < most_effort &&
           study_now_ns(study) - began_ns < SLICE_NS);
    study->spent_ns += study_now_ns(study) - began_ns;
    return has_more ? NEXT(run_slice, study, .on = study->on) : TASK_DONE;
}

static void release(void *state) {
    Study *study = state;
    billing_end_study(study->parts->billing, study->command,
                      READING_PER_REQUEST + study->effort / EFFORT_PER_UNIT_OF_READING,
                      study->spent_ns);
    study->method->release(study->state);
    free(study);
}

Outcome study_start(const Parts *parts, Command *command, const StudyMethod *method, void *state) {
    Study *study = memory_alloc(sizeof *study);
    *study = (Study){.parts = parts, .command = command, .method = method, .state = state};
    study->on = thread_for_patterns(command);
    billing_begin_study(parts->billing, command);
    return scheduler_start_aside(parts->scheduler, command, NEXT(run_slice, study, .on = study->on),
                                 release);
}

void study_step(Study *study, World *world) {
    study->effort += (int64_t)(world_memory_bytes(world) / WORLD_BYTES_PER_CHUNK);
    world_step(world, 1);
}

void study_add_effort(Study *study, int64_t effort) {
    study->effort += effort;
}

int64_t study_effort(const Study *study) {
    return study->effort;
}

int64_t study_now_ns(const Study *study) {
    return parts_now_ns(study->parts);
}

bool study_is_abandoned(const Study *study) {
    return study->command->is_abandoned;
}

void study_take_time(Study *study) {
    study->on = ON_ANALYSIS_WORKER;
}

bool study_has_time(const Study *study) {
    return study->on == ON_ANALYSIS_WORKER;
}
