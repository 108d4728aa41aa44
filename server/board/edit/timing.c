// Finding when a timed paste is due, and waiting for that.
#include "board/edit/timing.h"

#include "base/memory.h"
#include "board/game.h"
#include "board/scheduler.h"

#include <inttypes.h>
#include <stdlib.h>

#define MAX_TIMED_CHUNKS 256
#define MAX_DELAY_GENERATIONS 4096
#define MAX_WAITING_PER_CONNECTION 8
#define MAX_WAITING_PER_ADDRESS 64
#define MAX_WAITING_PASTES 256

typedef struct Wait {
    Game *game;
    Command *command;
    int64_t generation, epoch;
} Wait;

bool timing_check_size(const Pattern *pattern, Error *error) {
    return (pattern->shape && shape_chunk_count(pattern->shape) <= MAX_TIMED_CHUNKS) ||
           error_set(error, ERROR_TOO_LARGE,
                     "a pattern that is aimed or timed may take at most %d chunks of 64x64 cells",
                     MAX_TIMED_CHUNKS);
}

bool timing_find_delay(const Request *request, int64_t generation, int64_t *delay, Error *error) {
    *delay = request->at_generation == ABSENT ? 0 : request->at_generation - generation;
    if (*delay < 0 && request->period == ABSENT)
        return error_set(error, ERROR_CONFLICT,
                         "the board is at generation %" PRId64 ", and has passed %" PRId64,
                         generation, request->at_generation);
    if (*delay < 0)
        *delay = (*delay % request->period + request->period) % request->period;
    return *delay <= MAX_DELAY_GENERATIONS ||
           error_set(error, ERROR_OUT_OF_RANGE, "that is more than %d generations away",
                     MAX_DELAY_GENERATIONS);
}

static bool is_over(const void *state) {
    const Wait *wait = state;
    const Status *status = game_status(wait->game);
    return status->generation >= wait->generation || status->epoch != wait->epoch ||
           !status->running || wait->command->is_preempted;
}

static Next wake(Task *task, void *state) {
    const Wait *wait = state;
    const Status *status = game_status(wait->game);
    if (wait->command->is_preempted)
        error_format(task_error(task), ERROR_CANCELLED, "the paste was withdrawn");
    else if (status->generation < wait->generation || status->epoch != wait->epoch)
        error_format(task_error(task), ERROR_CONFLICT,
                     "the board stopped before it reached generation %" PRId64, wait->generation);
    else
        wait->command->outcome = OUTCOME_AGAIN;
    return TASK_DONE;
}

static void release(void *state) {
    Wait *wait = state;
    if (wait->command->outcome != OUTCOME_AGAIN)
        game_remove_pause(wait->game, wait->command);
    free(wait);
}

static bool check_room(const Parts *parts, const Command *command, Error *error) {
    AsideCount waiting = scheduler_count_aside(parts->scheduler, command);
    return (waiting.of_connection < MAX_WAITING_PER_CONNECTION &&
            waiting.of_address < MAX_WAITING_PER_ADDRESS && waiting.all < MAX_WAITING_PASTES) ||
           error_rate_limited(error, SECOND_NS, "too many pastes are waiting for their generation");
}

static Outcome begin_wait(const Parts *parts, Command *command, int64_t delay) {
    Error *error = &command->result.error;
    const Status *status = game_status(parts->game);
    if (!status->running)
        return command_refuse(command, ERROR_CONFLICT,
                              "the board is stopped at generation %" PRId64 ", short of %" PRId64,
                              status->generation, status->generation + delay);
    if (!timing_check_size(command->pattern, error) || !check_room(parts, command, error))
        return OUTCOME_DONE;

    Wait *wait = memory_alloc(sizeof *wait);
    *wait = (Wait){parts->game, command, status->generation + delay, status->epoch};
    game_add_pause(parts->game, command, wait->generation);
    return scheduler_start_aside(parts->scheduler, command, NEXT(wake, wait, .until = is_over),
                                 release);
}

bool timing_is_due(const Parts *parts, Command *command, Outcome *outcome) {
    game_remove_pause(parts->game, command);
    *outcome = OUTCOME_DONE;
    int64_t delay;
    if (!timing_find_delay(&command->request, game_status(parts->game)->generation, &delay,
                           &command->result.error))
        return false;
    if (delay > 0)
        *outcome = begin_wait(parts, command, delay);
    return delay == 0;
}
