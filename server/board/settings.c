// The `start`, `stop`, `speed` and `rule` requests.
//
// Each stores the status as it is to be, and only then makes it so. The exception is `stop`: a
// failing disk must not keep a board running, so it holds back only the ack.
#include "board/settings.h"

#include "board/committer.h"
#include "board/edit/validation.h"
#include "board/edit/writes.h"
#include "board/events.h"
#include "board/history/timeline.h"
#include "board/tick.h"

Outcome handle_start(const Parts *parts, Command *command) {
    Error *error = &command->result.error;
    Status status = *game_status(parts->game);
    if (status.running || !game_can_advance(parts->game, error))
        return OUTCOME_DONE;
    status.running = true;
    status.reason[0] = '\0';
    if (committer_change_status(parts->committer, &status, error))
        tick_restart(parts->tick);
    return OUTCOME_DONE;
}

Outcome handle_stop(const Parts *parts, Command *command) {
    (void)command;
    Status status = *game_status(parts->game);
    bool was_running = status.running;
    if (!was_running && committer_sync_due_ns(parts->committer) == NEVER_NS)
        return OUTCOME_DONE;
    status.running = false;
    game_set_status(parts->game, &status);
    bool is_stored = committer_sync(parts->committer);
    if (was_running)
        events_send_status(parts->events);
    return is_stored ? OUTCOME_DONE : OUTCOME_UNSYNCED;
}

Outcome handle_speed(const Parts *parts, Command *command) {
    const Request *request = &command->request;
    Status status = *game_status(parts->game);
    int64_t old_interval_ms = status.interval_ms;
    int64_t old_per_tick = status.generations_per_tick;
    if (request->interval_ms != ABSENT)
        status.interval_ms = request->interval_ms;
    if (request->generations_per_tick != ABSENT)
        status.generations_per_tick = request->generations_per_tick;

    if ((status.interval_ms != old_interval_ms || status.generations_per_tick != old_per_tick) &&
        committer_change_status(parts->committer, &status, &command->result.error))
        tick_change_interval(parts->tick, old_interval_ms);
    return OUTCOME_DONE;
}

static bool store_rule(const Parts *parts, Command *command) {
    Status status = *game_status(parts->game);
    status.rule = *command->request.rule;
    Buffer writes = {0};
    writes_add_rule(&writes, &status.rule);
    Entry entry = timeline_make_entry(parts->timeline, command);
    entry.writes = writes.data;
    entry.writes_length = writes.length;

    store_begin(parts->store);
    store_add_entry(parts->store, &entry);
    game_set_seq(parts->game, entry.seq);
    bool is_stored = committer_commit(parts->committer, &status, &command->result.error);
    if (is_stored)
        timeline_add_backlog(parts->timeline, backlog_of_entry(&entry, 0));
    else
        game_set_seq(parts->game, entry.seq - 1);
    buffer_free(&writes);
    return is_stored;
}

Outcome handle_rule(const Parts *parts, Command *command) {
    Result *result = &command->result;
    const Rule *rule = command->request.rule;
    const Rule old_rule = game_status(parts->game)->rule;
    World *world = game_world(parts->game);
    if (!game_check_generation(parts->game, command->request.if_generation, &result->error))
        return OUTCOME_DONE;
    if (!rect_has_rect(grid_bounds(rule->grid), world_bounds(world))) {
        error_format(&result->error, ERROR_OUT_OF_RANGE,
                     "live cells lie outside that grid; erase or crop them first");
    } else if (rule->states < old_rule.states && world_has_state(world, rule->states)) {
        validation_refuse_states(rule, &result->error);
    } else if (!world_set_rule(world, rule)) {
        error_format(
            &result->error, ERROR_TOO_LARGE,
            "these cells would pass the memory limit (%s) on their way into that rule or grid",
            game_memory_flag(parts->game));
    } else if (!store_rule(parts, command)) {
        // It must go back, even if the way there takes more than the limit.
        world_set_memory_limit(world, 0);
        world_set_rule(world, &old_rule);
        world_set_memory_limit(world, game_world_config(parts->game)->max_memory_bytes);
    } else {
        game_note_edit(parts->game);
        events_send_status(parts->events);
        result_warn_of_lost_grid(result, &old_rule, rule);
    }
    return OUTCOME_DONE;
}
