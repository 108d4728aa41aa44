// What every task has in common: its turns, its progress, its interruption and its end.
#include "base/memory.h"
#include "board/parts.h"

#include <stdlib.h>
#include <string.h>

// Until a task has taken this long, nothing passes it, so that a short one is like any other
// change. A new game or a save gets longer, since the protocol warns only that a step or a replay
// may be passed.
#define LONG_STOPPABLE_NS (100 * MILLISECOND_NS)
#define LONG_TASK_NS SECOND_NS
// Or this many turns, in case the clock stands still.
#define LONG_STOPPABLE_SLICES 32

#define PROGRESS_INTERVAL_NS (250 * MILLISECOND_NS)

void task_begin(Board *board, Task *task) {
    task->began_ns = task->reported_ns = board_now_ns(board);
    board->task = task;
}

// Those that step a world may take any time at all.
static bool is_stoppable(const Task *task) {
    RequestType type = task->errand->command->request.type;
    return type == REQUEST_STEP || type == REQUEST_REWIND || type == REQUEST_REVERT;
}

int64_t task_work(Board *board) {
    Task *task = board->task;
    if (!task)
        return NEVER_NS;
    int64_t age_ns = board_now_ns(board) - task->began_ns;
    bool is_long = is_stoppable(task)
                       ? age_ns >= LONG_STOPPABLE_NS || task->slices >= LONG_STOPPABLE_SLICES
                       : age_ns >= LONG_TASK_NS;
    if (is_long && !task->is_long) {
        task->is_long = true;
        board_stir(board);
    }
    task->slices++;
    return task->work(board, task);
}

bool task_is_interrupted(const Board *board, const Task *task) {
    return board->closing || (is_stoppable(task) && task->errand->number < board->queue.last_stop);
}

void task_report(Board *board, Task *task, int64_t done, int64_t total) {
    const Command *command = task->errand->command;
    const char *id = command->request.id;
    int64_t now_ns = board_now_ns(board);
    if (!id || now_ns - task->reported_ns < PROGRESS_INTERVAL_NS)
        return;
    task->reported_ns = now_ns;
    board_post(board, (Event){.kind = EVENT_PROGRESS,
                              .progress = {command->connection, memory_copy(id, strlen(id)), done,
                                           total}});
}

void task_end(Board *board, Task *task) {
    board->task = NULL;
    if (task->errand->command)
        board_reply(board, task->errand);
    board_stir(board);
    free(task);
}
