// The order in which commands are handled.
#include "board/queue.h"

#include "base/map.h"
#include "base/memory.h"
#include "board/edit/batch.h"
#include "board/game.h"
#include "board/handlers.h"
#include "system/limits.h"

#include <stdlib.h>

// This bounds a turn if the clock stands still.
#define MAX_COMMANDS_PER_TURN 4096

// What a command keeps waiting, of those that follow it from the same connection.
typedef enum Hold {
    HOLD_SOME, // all but those that pass
    HOLD_ALL,
} Hold;

struct Queue {
    const Parts *parts;
    CommandList commands;

    // Commands that could not go are not looked at again until the scheduler's version changes, so
    // a long line behind a long task costs nothing.
    Command *unseen; // the first that has not been looked at, or NULL
    int64_t version;
    bool must_look_again;
    Map holds;            // connection -> the Hold of its commands that were seen and stayed
    bool has_seen_change; // among those
};

Queue *queue_create(const Parts *parts) {
    Queue *queue = memory_alloc(sizeof *queue);
    queue->parts = parts;
    TAILQ_INIT(&queue->commands);
    queue->holds = map_make(sizeof(int64_t));
    return queue;
}

void queue_destroy(Queue *queue) {
    command_list_free(&queue->commands);
    map_free_with_values(&queue->holds);
    free(queue);
}

void queue_interrupt(Queue *queue) {
    for (Command *each = TAILQ_FIRST(&queue->commands); each; each = TAILQ_NEXT(each, link))
        each->is_interrupted = true;
}

static void preempt(Queue *queue, const Command *by) {
    for (Command *each = TAILQ_FIRST(&queue->commands); each; each = TAILQ_NEXT(each, link))
        each->is_preempted |=
            request_has(&each->request, RETRACTS) && each->connection != by->connection;
}

// The room sends one with no role for a connection that is closing.
static void withdraw(Queue *queue, const Command *by) {
    for (Command *each = TAILQ_FIRST(&queue->commands); each; each = TAILQ_NEXT(each, link)) {
        if (each->connection != by->connection)
            continue;
        bool is_of_timelapse = by->request.kind == WITHDRAW_TIMELAPSE;
        each->is_preempted |= !is_of_timelapse && request_has(&each->request, IS_EDIT);
        if (by->role == ROLE_NONE || (is_of_timelapse && each->request.type == REQUEST_TIMELAPSE))
            each->is_abandoned = true;
    }
}

void queue_add(Queue *queue, CommandList *commands) {
    for (Command *command; (command = command_list_take(commands));) {
        if (request_has(&command->request, INTERRUPTS))
            queue_interrupt(queue);
        if (request_has(&command->request, PREEMPTS) && !flag_is_set(command->request.preview))
            preempt(queue, command);
        if (request_has(&command->request, WITHDRAWS))
            withdraw(queue, command);
        TAILQ_INSERT_TAIL(&queue->commands, command, link);
        if (!queue->unseen)
            queue->unseen = command;
    }
}

static void hold_connection(Queue *queue, const Command *command) {
    if (command->outcome == OUTCOME_RUNNING && scheduler_is_aside(queue->parts->scheduler, command))
        return;
    const Request *request = &command->request;
    bool only_reads = command->outcome == OUTCOME_RUNNING && !request_has(request, CHANGES);
    Hold *earlier = map_get(&queue->holds, &command->connection);
    Resources awaited = earlier ? RESOURCE_CHANGES | RESOURCE_PAST : handlers_needs(request);
    bool is_behind_long_task =
        !request_has(request, PASSES) && scheduler_is_held_long(queue->parts->scheduler, awaited);
    Hold hold = only_reads || is_behind_long_task ? HOLD_SOME : HOLD_ALL;
    queue->has_seen_change |= request_has(request, CHANGES);

    if (!earlier)
        map_put(&queue->holds, &command->connection, memory_copy(&hold, sizeof hold));
    else if (hold > *earlier)
        *earlier = hold;
}

static bool may_go(Queue *queue, const Command *command) {
    const Request *request = &command->request;
    const Hold *hold = map_get(&queue->holds, &command->connection);
    if ((hold && (*hold == HOLD_ALL || !request_has(request, PASSES))) ||
        (request_has(request, OVERTAKES_NONE) && queue->has_seen_change) ||
        !scheduler_is_free(queue->parts->scheduler, handlers_needs(request)))
        return false;
    if (batch_is_open(queue->parts->batch) && !request_has(request, JOINS_BATCH | ENDS_BATCH)) {
        queue->must_look_again = true;
        return false;
    }
    return true;
}

// Returns whether its handler ran.
static bool try_to_handle(Queue *queue, Command *command) {
    Batch *batch = queue->parts->batch;
    bool has_run = false;
    if (command->outcome == OUTCOME_WAITING)
        command->outcome = OUTCOME_AGAIN;
    while (command->outcome == OUTCOME_AGAIN && may_go(queue, command)) {
        if (request_has(&command->request, ENDS_BATCH) || batch_is_full(batch))
            batch_commit(batch);
        command->outcome = handlers_run(queue->parts, command);
        has_run = true;
    }
    return has_run;
}

// Returns whether that took any work.
static bool look_at_next(Queue *queue) {
    Command *command = queue->unseen;
    queue->unseen = TAILQ_NEXT(command, link);
    bool has_run = try_to_handle(queue, command);
    if (command->outcome != OUTCOME_DONE && command->outcome != OUTCOME_UNSYNCED) {
        hold_connection(queue, command);
        return has_run && command->outcome != OUTCOME_WAITING;
    }
    TAILQ_REMOVE(&queue->commands, command, link);
    game_stamp(queue->parts->game, &command->result);
    batch_reply(queue->parts->batch, command);
    return true;
}

int64_t queue_work(Queue *queue) {
    const Parts *parts = queue->parts;
    if (queue->must_look_again || queue->version != scheduler_version(parts->scheduler)) {
        queue->version = scheduler_version(parts->scheduler);
        queue->must_look_again = queue->has_seen_change = false;
        queue->unseen = TAILQ_FIRST(&queue->commands);
        map_free_with_values(&queue->holds);
    }

    // The slower the disk, the more a commit must carry.
    int64_t until_ns =
        parts_now_ns(parts) + number_max(SLICE_NS, batch_commit_ns(parts->batch) / 2);
    int handled = 0;
    for (bool has_time = true; queue->unseen && has_time;)
        if (look_at_next(queue))
            has_time = ++handled < MAX_COMMANDS_PER_TURN && parts_now_ns(parts) < until_ns;
    batch_commit(parts->batch);
    // What was handled may have given the parts before this one work.
    return handled > 0 ? AT_ONCE_NS : NEVER_NS;
}
