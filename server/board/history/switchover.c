// Gathering, writing and applying a switchover.
#include "board/history/switchover.h"

#include "base/memory.h"
#include "board/committer.h"
#include "board/edit/writes.h"
#include "board/events.h"
#include "board/history/retraction.h"
#include "store/budget.h"
#include "store/saves.h"
#include "store/seasons.h"
#include "store/status.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_NEW_CHECKPOINTS 32

struct Switchover {
    const Parts *parts;
    const Plan *plan;
    bool frees_space;

    // The capture under way.
    Capture *capture;
    Checkpoint *captured;
    Next then;

    Checkpoint old, old_parent; // of the present that is set aside, and its line's newest so far
    Checkpoint checkpoints[MAX_NEW_CHECKPOINTS];
    size_t checkpoint_count;
    int64_t checkpoint_bytes;

    // The new present, and what it takes to give it the board's boundaries.
    World *world;
    Buffer mark_writes;
    int64_t cells_dropped;

    Entry mark;
    Status status;
    Save save;
    bool forgets_old_line;
    const SeasonInfo *season; // that it ends, or NULL
};

Switchover *switchover_create(const Parts *parts, const Plan *plan, bool frees_space) {
    Switchover *self = memory_alloc(sizeof *self);
    *self = (Switchover){parts, plan, frees_space, .capture = capture_create(parts)};
    return self;
}

void switchover_destroy(Switchover *switchover) {
    capture_destroy(switchover->capture);
    buffer_free(&switchover->mark_writes);
    free(switchover);
}

void switchover_end_season(Switchover *switchover, const SeasonInfo *season) {
    switchover->season = season;
}

int64_t switchover_old_image(const Switchover *switchover) {
    return switchover->old.image;
}

bool switchover_is_untidy(const Switchover *switchover) {
    const Plan *plan = switchover->plan;
    return switchover->captured || plan->line.checkpoint != plan->old.checkpoint ||
           plan->line.retracted.count == MAX_RETRACTED_RUNS;
}

// Gathering

static Next finish_capture(Task *task, void *state) {
    (void)task;
    Switchover *self = state;
    Captured captured = capture_result(self->capture);
    self->captured->image = captured.image;
    self->checkpoint_bytes += self->captured == &self->old ? 0 : captured.bytes;
    return self->then;
}

Next switchover_keep_present(Switchover *switchover, Task *task, Next then) {
    switchover->old = timeline_make_checkpoint(switchover->parts->timeline);
    switchover->old_parent = *timeline_checkpoint(switchover->parts->timeline);
    switchover->captured = &switchover->old;
    switchover->then = then;
    return capture_present(switchover->capture, task, NEXT(finish_capture, switchover));
}

static Checkpoint *add_checkpoint(Switchover *self, World *world, Replay *replay, int64_t seq) {
    Backlog backlog = replay ? replay_take_backlog(replay) : (Backlog){0};
    Checkpoint *checkpoint = &self->checkpoints[self->checkpoint_count++];
    *checkpoint = (Checkpoint){
        .seq = seq,
        .generation = world_generation(world),
        .time_ms = clock_wall_ms(&self->parts->clock),
        .replay_ns = backlog.replay_ns,
        .journal_bytes = backlog.journal_bytes,
    };
    return checkpoint;
}

static Next capture_checkpoint(Switchover *self, Checkpoint *checkpoint, World *world, Next then) {
    self->captured = checkpoint;
    self->then = then;
    return capture_world(self->capture, world, self->frees_space, NEXT(finish_capture, self));
}

static const Checkpoint *newest_checkpoint(const Switchover *self) {
    size_t count = self->checkpoint_count;
    return count ? &self->checkpoints[count - 1] : &self->plan->route.from;
}

// They come further apart as they run out, and only while they take a small part of the budget.
static bool wants_waypoint(const Switchover *self, const Replay *replay) {
    const Checkpoint *last = newest_checkpoint(self);
    Backlog backlog = replay_backlog(replay);
    backlog.replay_ns >>= self->checkpoint_count / 4; // the gap doubles after every four
    return self->plan->route.entries && replay_is_whole(replay) &&
           (replay_seq(replay) != last->seq ||
            world_generation(replay_world(replay)) != last->generation) &&
           self->checkpoint_count + 1 < MAX_NEW_CHECKPOINTS &&
           self->checkpoint_bytes < 2 * store_journal_allowance_bytes(self->parts->store) &&
           timeline_is_worth_checkpoint(self->parts->timeline, backlog);
}

Next switchover_pass_waypoint(Switchover *switchover, Replay *replay, Next then) {
    if (!wants_waypoint(switchover, replay))
        return then;
    World *world = replay_world(replay);
    return capture_checkpoint(
        switchover, add_checkpoint(switchover, world, replay, replay_seq(replay)), world, then);
}

// The mark of the switchover sets them too, for replays that come by it from an earlier checkpoint.
static bool impose_boundaries(Switchover *self, Error *error) {
    const Game *game = self->parts->game;
    Boundaries boundaries = game_boundaries_of(game_status(game));
    if (boundaries_equal(&boundaries, world_boundaries(self->world)))
        return true;
    int64_t population = world_population(self->world);
    if (!game_fit_world(game, self->world, game_status(game), error))
        return false;
    self->cells_dropped = population - world_population(self->world);
    writes_add_boundaries(&self->mark_writes, &boundaries);
    return true;
}

static Next image_result(Task *task, void *state) {
    Switchover *self = state;
    const Route *route = &self->plan->route;
    Checkpoint *last = &self->checkpoints[self->checkpoint_count - 1];
    if (!impose_boundaries(self, task_error(task)))
        return task_failed(task);
    if (!route->from.image || route->entries || self->mark_writes.length)
        return capture_checkpoint(self, last, self->world, self->then);
    last->image = route->from.image;
    return self->then;
}

Next switchover_keep_result(Switchover *switchover, World *world, Replay *replay, Next then) {
    add_checkpoint(switchover, world, replay, game_seq(switchover->parts->game) + 1);
    switchover->world = world;
    switchover->then = then;
    return NEXT(image_result, switchover);
}

// Writing

static SaveClass class_of_old_line(const Plan *plan) {
    if (line_game(&plan->line) != line_game(&plan->old))
        return SAVE_GAME;
    bool is_small = plan->command->request.type != REQUEST_REVERT &&
                    plan->dropped.count <= MAX_SMALL_REWIND_EDITS;
    return is_small ? SAVE_EXPENDABLE : SAVE_BRANCH;
}

static Save describe_save(const Switchover *self) {
    const Plan *plan = self->plan;
    Save save = timeline_make_save(self->parts->timeline, plan->command, self->old.image);
    snprintf(save.info.name, sizeof save.info.name, "before-%s-%" PRId64, self->mark.kind,
             self->mark.seq);
    save.class = class_of_old_line(plan);
    save.info.dropped = plan->dropped.count;
    save.info.is_reversible = !command_manages_board(plan->command);
    return save;
}

void switchover_prepare(Switchover *switchover, World *world, const Status *status) {
    switchover->mark = timeline_make_entry(switchover->parts->timeline, switchover->plan->command);
    switchover->mark.generation = world_generation(world);
    switchover->mark.writes = switchover->mark_writes.data;
    switchover->mark.writes_length = switchover->mark_writes.length;
    switchover->save = describe_save(switchover);
    switchover->status = *status;
    switchover->status.generation = world_generation(world);
    switchover->status.population = world_population(world);
    switchover->status.rule = *world_rule(world);
    // A `clear` is how a full disk is freed.
    switchover->forgets_old_line =
        switchover->frees_space && store_is_short_of_space(switchover->parts->store);
    committer_begin_sync(switchover->parts->committer);
}

static void set_old_line_aside(Switchover *self, Store *store) {
    if (!self->save.info.is_reversible)
        store_end_reversibility(store);
    if (self->forgets_old_line)
        store_drop_lines_of_game(store, line_game(&self->plan->old));
    if (!self->old.image)
        return;
    store_add_save(store, &self->save);
    if (self->forgets_old_line)
        return;
    // The board may have made checkpoints since the plan read its line.
    Line line = line_copy(&self->plan->old);
    line.checkpoint = self->old_parent.id;
    line_cut(&line, self->old.seq);
    store_put_line(store, self->save.id, &line);
    if (self->old.image != self->old_parent.image)
        store_add_checkpoint(store, self->save.id, &self->old);
    line_free(&line);
}

bool switchover_write(Switchover *switchover, Error *error) {
    Store *store = switchover->parts->store;
    if (switchover->frees_space)
        store_begin_freeing(store);
    else
        store_begin(store);
    if (switchover->season) {
        // Only the last season keeps its history, so the file does not grow with their number.
        store_drop_saves_of_seasons(store);
        store_add_season(store, switchover->season, switchover->old.image);
    }
    if (!request_has(&switchover->plan->command->request, RETRACTS))
        set_old_line_aside(switchover, store);

    Line line = line_copy(&switchover->plan->line);
    spans_add(&line.entries, switchover->mark.seq, LINE_END);
    store_put_line(store, PRESENT_LINE, &line);
    line_free(&line);
    store_add_entry(store, &switchover->mark);
    for (size_t i = 0; i < switchover->checkpoint_count; i++)
        store_add_checkpoint(store, PRESENT_LINE, &switchover->checkpoints[i]);
    store_put_status(store, &switchover->status, switchover->mark.seq);
    return store_commit(store, error);
}

// Applying

static void announce(const Switchover *self, Result *result) {
    const Plan *plan = self->plan;
    Replaced replaced = {.by = plan->command->player,
                         .generation = self->status.generation,
                         .dropped = plan->dropped};
    snprintf(replaced.kind, sizeof replaced.kind, "%s", self->mark.kind);
    events_send(self->parts->events, (Event){.kind = EVENT_REPLACED,
                                             .replaced = memory_copy(&replaced, sizeof replaced)});
    result->dropped = memory_copy(&plan->dropped, sizeof plan->dropped);
    if (!self->old.image)
        return;
    buffer_append_text(&result->saved, self->save.info.name);
    if (self->forgets_old_line)
        result_warn(result, "the automatic save has no history, since the disk is short of space");
}

void switchover_apply(Switchover *switchover, World *world, Backlog backlog, Result *result) {
    const Parts *parts = switchover->parts;
    bool had_game = game_seq(parts->game) > 0;
    bool is_new_epoch = switchover->status.epoch != game_status(parts->game)->epoch;
    Status status = switchover->status;
    status.reserved_player_id = game_status(parts->game)->reserved_player_id;
    game_set_world(parts->game, world);
    game_set_status(parts->game, &status);
    game_set_seq(parts->game, switchover->mark.seq);
    timeline_set_checkpoint(parts->timeline, newest_checkpoint(switchover), backlog);
    timeline_read_history(parts->timeline, &(Error){0});
    committer_end_sync(parts->committer, NULL);
    game_warn_of_dropped(result, switchover->cells_dropped,
                         switchover->plan->route.entries ? switchover->mark.seq : 0);
    if (is_new_epoch)
        events_send_status(parts->events);
    if (had_game && !request_has(&switchover->plan->command->request, RETRACTS))
        announce(switchover, result);
}
