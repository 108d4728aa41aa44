// The `step` request.
#include "board/step.h"

#include "base/memory.h"
#include "board/committer.h"
#include "board/game.h"
#include "board/scheduler.h"
#include "board/tick.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Step {
    const Parts *parts;
    int64_t done, total;
    bool has_begun;
} Step;

// Generations cannot be taken back, so if the disk fails now the step is not refused. Its ack waits
// until the disk works again.
static Next store_generation(Task *task, void *state) {
    const Step *step = state;
    if (!committer_sync(step->parts->committer))
        task_command(task)->outcome = OUTCOME_UNSYNCED;
    return TASK_DONE;
}

// Even an interrupted step gets one slice, so that a short one is never cut shorter.
static Next advance(Task *task, void *state) {
    Step *step = state;
    if (!step->has_begun || !task_is_interrupted(task)) {
        step->has_begun = true;
        Advance advanced = tick_advance(step->parts->tick, step->total - step->done);
        step->done += advanced.generations;
        if (!advanced.full && step->done < step->total) {
            task_report(task, step->done, step->total);
            return NEXT(advance, step, .needs = RESOURCE_WORLD);
        }
    }
    return NEXT(store_generation, step, .needs = RESOURCE_STORE);
}

// It writes even if nothing has changed yet, so that a failing disk refuses the step now.
static bool stop_tick(const Parts *parts, Error *error) {
    Status status = *game_status(parts->game);
    bool differs = status.running || status.reason[0];
    status.running = false;
    status.reason[0] = '\0';
    if (differs)
        return committer_change_status(parts->committer, &status, error);
    store_begin(parts->store);
    return committer_commit(parts->committer, &status, error);
}

Outcome handle_step(const Parts *parts, Command *command) {
    Error *error = &command->result.error;
    int64_t generations = command->request.generations;
    if (generations > LARGEST_WHOLE_NUMBER - game_status(parts->game)->generation) {
        error_format(error, ERROR_OUT_OF_RANGE, "the last generation is %" PRId64,
                     LARGEST_WHOLE_NUMBER);
        return OUTCOME_DONE;
    }
    if (!game_can_advance(parts->game, error) || !stop_tick(parts, error))
        return OUTCOME_DONE;

    Step *step = memory_alloc(sizeof *step);
    *step = (Step){.parts = parts, .total = generations};
    return scheduler_start(parts->scheduler, command, RESOURCE_CHANGES | RESOURCE_TICK,
                           NEXT(advance, step, .needs = RESOURCE_WORLD), free);
}
