// Rewriting the past under a running board.
//
// The new past is replayed beside the present, a slice in each turn, and chases it: the ticks and
// edits of the meantime are replayed too. Once the two are at the same moment, one small commit
// makes the new line the present's, and the worlds are swapped. Nothing waits for any of that but
// the commit.
#include "board/history/rewrite.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/committer.h"
#include "board/edit/batch.h"
#include "board/edit/fairness.h"
#include "board/edit/validation.h"
#include "board/history/conflicts.h"
#include "board/history/difference.h"
#include "board/history/planners.h"
#include "board/history/retraction.h"
#include "board/history/switchover.h"
#include "board/history/timelapse.h"
#include "board/tick.h"
#include "system/limits.h"

#include <stdlib.h>

#define SHORTEST_TURN_NS (SLICE_NS / 8)
// A board that runs flat out takes a slice in each turn, so it can be caught only with more.
#define FLAT_OUT_TURN_NS (3 * SLICE_NS)
// This bounds a turn if the clock stands still.
#define MAX_WORKS_PER_TURN 16

typedef struct Rewrite {
    const Parts *parts;
    Command *command;
    bool is_revert;
    Plan plan;
    Switchover *switchover;
    Replay *replay;
    Conflicts conflicts;
    Impact impact; // of the edits that it brings back, each at its own moment
    bool holds_images;
    int64_t yielded_ns; // when its last turn ended

    // As of the last review of the chase.
    int64_t reviewed_ns;
    int64_t generations_behind, entries_behind;
} Rewrite;

static Stage chase;

static Next continue_chasing(Rewrite *self) {
    return NEXT(chase, self, .needs = RESOURCE_STORE | (self->holds_images ? RESOURCE_WORLD : 0));
}

// A retraction is paid for as if its edits were made again, and its replay as reading.
static EditPrice price_of(const Rewrite *self) {
    int64_t most = billing_edit_limit(self->parts->billing, self->command);
    return (EditPrice){.cost = number_min(self->plan.cost, most),
                       .journal_bytes = entry_size_bytes(&(Entry){0})};
}

static bool check_not_preempted(const Command *command, Error *error) {
    return !command->is_preempted ||
           error_set(error, ERROR_CANCELLED, "an operator's request has gone first; try again");
}

// The swap

static bool check_growth(const Rewrite *self, Error *error) {
    const Parts *parts = self->parts;
    World *world = replay_world(self->replay);
    if (world_population(world) <= world_population(game_world(parts->game)) ||
        game_arena_fits(parts->game, game_world_config(parts->game)->max_memory_bytes) ||
        validation_check_memory(parts, self->command, world_memory_bytes(world), &(Error){0}))
        return true;
    game_trim(parts->game);
    world_trim(world);
    return validation_check_memory(parts, self->command, world_memory_bytes(world), error);
}

static bool check_outcome(const Rewrite *self, Error *error) {
    const Game *game = self->parts->game;
    const Status *status = game_status(game);
    World *world = replay_world(self->replay);
    // A moderator's revert must be able to mend a locked area.
    bool heeds_locks = !self->is_revert && !command_manages_board(self->command);
    for (size_t i = 0; i < status->lock_count && heeds_locks; i++)
        if (difference_find(game_world(game), world, status->locks[i].area) != DIFFERENCE_NONE)
            return validation_refuse_lock(&status->locks[i], error);
    return validation_check_sender(self->parts, self->command, error) &&
           (self->is_revert || (check_growth(self, error) &&
                                fairness_check(self->parts, self->command, &self->impact, error)));
}

static IdList list_seqs(const Spans *seqs) {
    IdList list = {0};
    size_t capacity = 0;
    for (size_t i = 0; i < seqs->count; i++) {
        for (int64_t seq = seqs->items[i].first; seq <= seqs->items[i].last; seq++) {
            list.items = memory_reserve(list.items, &capacity, list.count + 1, sizeof seq);
            list.items[list.count++] = seq;
        }
    }
    return list;
}

// An undo would write the inverse of an edit that is no longer there, or miss one that is.
static void forget_undo(const Rewrite *self) {
    Undo *undo = batch_undo(self->parts->batch);
    const EditorInfo *author;
    for (size_t at = 0; (author = map_next(&self->plan.authors, &at));)
        undo_forget(undo, author->player);
    if (!self->is_revert)
        undo_forget(undo, self->command->player.id);
}

static Next swap(Task *task, Rewrite *self) {
    const Parts *parts = self->parts;
    Result *result = &self->command->result;
    Error *error = task_error(task);
    if (!check_outcome(self, error) || !conflicts_finish(&self->conflicts, parts->store, error))
        return task_failed(task);
    switchover_prepare(self->switchover, replay_world(self->replay), game_status(parts->game));
    int64_t charged = self->is_revert ? 0 : fairness_charge(parts, self->command, &self->impact);
    if (!switchover_write(self->switchover, error)) {
        fairness_refund(parts, self->command, charged);
        committer_end_sync(parts->committer, error);
        committer_refuse(parts->committer, error);
        return task_failed(task);
    }
    // What has left the line still takes room, so it must bring the next checkpoint nearer.
    Backlog backlog = replay_backlog(self->replay);
    backlog.journal_bytes =
        number_max(backlog.journal_bytes, timeline_backlog(parts->timeline).journal_bytes) +
        price_of(self).journal_bytes;
    switchover_apply(self->switchover, replay_take_world(self->replay), backlog, result);
    forget_undo(self);
    if (!self->is_revert) {
        billing_charge_edit(parts->billing, self->command, price_of(self));
        result->seqs = list_seqs(&self->plan.changed);
    }
    return TASK_DONE;
}

// The chase

// From here on the board makes no checkpoint, which would be of the line that it is leaving.
static Next take_images(Task *task, void *state) {
    Rewrite *self = state;
    task_hold(task, RESOURCE_IMAGES);
    self->holds_images = true;
    return self->is_revert ? switchover_keep_present(self->switchover, task, continue_chasing(self))
                           : continue_chasing(self);
}

// A retraction has one spell of replaying to catch up. A revert gets another for as long as it has
// gained on the present in the last.
static bool may_catch_up(Rewrite *self) {
    const Game *game = self->parts->game;
    if (replay_spent_ns(self->replay) - self->reviewed_ns <= MAX_RETRACT_REPLAY_NS)
        return true;
    int64_t generations =
        game_status(game)->generation - world_generation(replay_world(self->replay));
    int64_t entries = game_seq(game) - replay_seq(self->replay);
    bool has_gained = !replay_is_whole(self->replay) || generations < self->generations_behind ||
                      entries < self->entries_behind;
    self->reviewed_ns = replay_spent_ns(self->replay);
    self->generations_behind = generations;
    self->entries_behind = entries;
    return self->is_revert && has_gained;
}

// Others' edits and frames wait for each turn, so it is only as long as they have just taken.
static int64_t choose_turn_ns(const Rewrite *self) {
    if (tick_overruns(self->parts->tick))
        return FLAT_OUT_TURN_NS;
    int64_t others_ns = parts_now_ns(self->parts) - self->yielded_ns;
    return number_min(number_max(others_ns, SHORTEST_TURN_NS), SLICE_NS);
}

static Next chase(Task *task, void *state) {
    Rewrite *self = state;
    const Parts *parts = self->parts;
    Replay *replay = self->replay;
    int64_t turn_ns = choose_turn_ns(self);
    int64_t until_ns = parts_now_ns(parts) + turn_ns;
    if (!check_not_preempted(self->command, task_error(task)))
        return task_failed(task);
    replay_set_slice_ns(replay, number_min(turn_ns, SLICE_NS));
    replay_follow_present(replay);
    for (int i = 0; i < MAX_WORKS_PER_TURN && !replay_is_done(replay); i++) {
        if (!replay_work_beside(replay, task_error(task)))
            return task_failed(task);
        self->yielded_ns = parts_now_ns(parts);
        if (self->yielded_ns >= until_ns)
            break;
    }
    if (replay_is_done(replay))
        return self->holds_images ? swap(task, self)
                                  : NEXT(take_images, self, .needs = RESOURCE_IMAGES);
    if (!may_catch_up(self)) {
        error_format(
            task_error(task), ERROR_TOO_LARGE, "the replay cannot catch up with the board: %s",
            self->is_revert ? "slow it or stop it first" : "too much has happened since that edit");
        return task_failed(task);
    }
    replay_report(replay, task);
    return switchover_pass_waypoint(self->switchover, replay, continue_chasing(self));
}

static void measure_if_reinstated(void *context, const Entry *edit, World *world) {
    Rewrite *self = context;
    WriteReader writes = {edit->writes, edit->writes_length, false};
    if (spans_has(&self->plan.changed, edit->seq))
        fairness_measure(self->parts, self->command, writes, world, &self->impact);
}

static Next begin_chase(Task *task, void *state) {
    Rewrite *self = state;
    if (!self->is_revert &&
        !billing_check_edit(self->parts->billing, self->command, price_of(self), task_error(task)))
        return task_failed(task);
    self->replay = replay_create(self->parts, &self->plan.route);
    if (self->is_revert)
        conflicts_watch(&self->conflicts, self->replay, &self->command->result);
    else
        replay_inspect(self->replay, measure_if_reinstated, self);
    return continue_chasing(self);
}

static Next count_dropped(Task *task, void *state) {
    Rewrite *self = state;
    task_set_cancellable(task, true);
    if (self->is_revert)
        timelapse_cancel_all(self->parts);
    return plan_count_dropped(&self->plan, NEXT(begin_chase, self));
}

static void release(void *state) {
    Rewrite *self = state;
    if (switchover_is_untidy(self->switchover))
        timeline_set_wants_tidy(self->parts->timeline, true);
    replay_destroy(self->replay);
    switchover_destroy(self->switchover);
    plan_free(&self->plan);
    free(self);
}

static Outcome start(const Parts *parts, Command *command, Planner *planner) {
    Error *error = &command->result.error;
    if (!check_not_preempted(command, error) || !validation_check_sender(parts, command, error) ||
        !billing_may_read(parts->billing, command, error))
        return OUTCOME_DONE;
    Rewrite *self = memory_alloc(sizeof *self);
    *self = (Rewrite){parts, command, .is_revert = planner == plan_revert,
                      .generations_behind = INT64_MAX};
    self->switchover = switchover_create(parts, &self->plan, false);
    Next first = plan_make(&self->plan, parts, command, planner, NEXT(count_dropped, self));
    return scheduler_start_metered(parts->scheduler, command, RESOURCE_PAST, first, release, self);
}

Outcome handle_retract(const Parts *parts, Command *command) {
    return start(parts, command, plan_retract);
}

Outcome handle_reinstate(const Parts *parts, Command *command) {
    return start(parts, command, plan_reinstate);
}

Outcome handle_live_revert(const Parts *parts, Command *command) {
    return start(parts, command, plan_revert);
}
