// The `step` request: a task that advances the world, a slice in each turn.
#include "base/memory.h"
#include "board/parts.h"
#include "board/requests.h"

#include <inttypes.h>

typedef struct Step {
    Task task;
    int64_t done, total;
    bool is_over;
} Step;

// Generations cannot be taken back, so if the disk fails now the step is not refused. Its ack is
// kept back until the disk works again.
static void finish(Board *board, Task *task) {
    if (!board_store_status(board))
        board_reply_once_stored(board, task->errand);
    task_end(board, task);
}

// Even an interrupted step gets one slice, so that a short one is never cut shorter.
static int64_t work(Board *board, Task *task) {
    Step *step = (Step *)task;
    step->is_over |= board->closing || (step->done > 0 && task_is_interrupted(board, task));
    if (!step->is_over) {
        if (board->world_holds)
            return NEVER_NS;
        Advance advance = board_advance(board, step->total - step->done);
        step->done += advance.generations;
        step->is_over = advance.full || step->done == step->total;
    }
    if (!step->is_over) {
        task_report(board, task, step->done, step->total);
        return AT_ONCE_NS;
    }
    if (!board->store_is_lent)
        finish(board, task);
    return NEVER_NS;
}

// It writes even if nothing has changed yet, so that a failing disk refuses the step now.
static bool stop_tick(Board *board, Error *error) {
    Status status = board->status;
    bool differs = status.running || status.reason[0];
    status.running = false;
    status.reason[0] = '\0';
    if (differs)
        return settings_change(board, &status, error);
    store_begin(board->store);
    return board_commit_change(board, &status, error);
}

Outcome handle_step(Board *board, Errand *errand) {
    Error *error = errand_error(errand);
    int64_t generations = errand->command->request.generations;
    if (generations > LARGEST_WHOLE_NUMBER - world_generation(board->world)) {
        error_format(error, ERROR_OUT_OF_RANGE, "the last generation is %" PRId64,
                     LARGEST_WHOLE_NUMBER);
        return OUTCOME_DONE;
    }
    if (!board_can_advance(board, error) || !stop_tick(board, error))
        return OUTCOME_DONE;

    Step *step = memory_alloc(sizeof *step);
    *step = (Step){.task = {.errand = errand, .work = work}, .total = generations};
    task_begin(board, &step->task);
    return OUTCOME_UNDER_WAY;
}
