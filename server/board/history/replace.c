// Replacing the present.
//
// Each of these requests is a task that makes a plan, stores an image of the present, builds the
// new world beside it, stores an image of that, and then switches over in one transaction. Until
// then nothing has changed, so failing or being cancelled takes no undoing, with one exception: if
// the two worlds do not fit in memory together, the present is dropped, and must then be read back
// from its image.
#include "board/history/replace.h"

#include "base/memory.h"
#include "board/committer.h"
#include "board/edit/fairness.h"
#include "board/history/conflicts.h"
#include "board/history/planners.h"
#include "board/history/preview.h"
#include "board/history/rewrite.h"
#include "board/history/switchover.h"
#include "board/history/timelapse.h"
#include "board/query/parser.h"
#include "board/tick.h"

#include <stdlib.h>

#define PAINTED_CHUNKS_PER_SLICE 2048
#define RETRY_NS SECOND_NS
#define SAVE_ATTEMPTS_ON_FULL_DISK 2

typedef struct Replacement {
    const Parts *parts;
    Command *command;
    Planner *planner;
    bool running; // afterwards
    bool frees_space;
    Plan plan;
    Switchover *switchover;
    int failed_saves;
    SeasonInfo ended; // the season that it ends; numbered 0 if there is none
    Season next;

    // The new world is either given, with any cells of the command's pattern yet to be painted...
    World *world;
    size_t chunks_painted;
    // ...or replayed.
    Replay *replay;
    Conflicts conflicts;
} Replacement;

static Stage keep_present, build, read_present_back;

static void drop_new_world(Replacement *self) {
    world_destroy(self->world);
    replay_destroy(self->replay);
    self->world = NULL;
    self->replay = NULL;
}

// Failure

static Next continue_reading_back(Replacement *self) {
    if (!self->replay) {
        Route route = route_to_image(switchover_old_image(self->switchover),
                                     game_status(self->parts->game)->generation);
        self->replay = replay_create(self->parts, &route);
    }
    return NEXT(read_present_back, self, .needs = replay_needs(self->replay));
}

// There is no board without its present, so this never stops trying.
static Next read_present_back(Task *task, void *state) {
    (void)task;
    Replacement *self = state;
    Error failure;
    if (!replay_work(self->replay, SIZE_MAX, &failure)) {
        committer_note_write(self->parts->committer, &failure);
        drop_new_world(self);
        Next retry = continue_reading_back(self);
        retry.not_before_ns = parts_now_ns(self->parts) + RETRY_NS;
        return retry;
    }
    if (!replay_is_done(self->replay))
        return continue_reading_back(self);
    game_set_world(self->parts->game, replay_take_world(self->replay));
    return TASK_DONE;
}

static Next give_up(Task *task, void *state) {
    Replacement *self = state;
    task_set_cancellable(task, false);
    task_release(task, RESOURCE_WORLD | RESOURCE_STORE);
    drop_new_world(self);
    bool was_dropped = !game_world(self->parts->game) && switchover_old_image(self->switchover);
    return was_dropped ? continue_reading_back(self) : TASK_DONE;
}

// The switchover

static Next swap_worlds(Task *task, void *state) {
    (void)task;
    Replacement *self = state;
    const Parts *parts = self->parts;
    Result *result = &self->command->result;
    if (!self->plan.route.entries)
        result_warn_of_lost_grid(result, &game_status(parts->game)->rule, world_rule(self->world));
    if (self->failed_saves == SAVE_ATTEMPTS_ON_FULL_DISK) {
        const char *warning =
            "the board was cleared with no automatic save, since the disk is full";
        result_warn(result, warning);
        log_write(&parts->log, LOG_LEVEL_WARNING, "%s", warning);
    }
    switchover_apply(self->switchover, self->world, (Backlog){0}, result);
    self->world = NULL;
    tick_restart(parts->tick);
    return TASK_DONE;
}

static Next refuse_switchover(Task *task, void *state) {
    Replacement *self = state;
    committer_end_sync(self->parts->committer, task_error(task));
    committer_refuse(self->parts->committer, task_error(task));
    return give_up(task, self);
}

static Next write_switchover(Task *task, void *state) {
    Replacement *self = state;
    if (!switchover_write(self->switchover, task_error(task)))
        return NEXT(refuse_switchover, self);
    return NEXT(swap_worlds, self, .needs = RESOURCE_WORLD);
}

static Next begin_switchover(Task *task, void *state) {
    Replacement *self = state;
    if (!conflicts_finish(&self->conflicts, self->parts->store, task_error(task)))
        return task_failed(task);
    if (self->replay)
        self->world = replay_take_world(self->replay);
    Status status = *game_status(self->parts->game);
    status.running = self->running;
    status.epoch++;
    status.reason[0] = '\0';
    if (self->ended.number) {
        status.season = self->next;
        switchover_end_season(self->switchover, &self->ended);
    }
    switchover_prepare(self->switchover, self->world, &status);

    // Until the swap, any other commit would store the old game's status.
    task_hold(task, RESOURCE_STORE);
    task_set_cancellable(task, false);
    return NEXT(write_switchover, self, .on = ON_STORE_WORKER);
}

// Building the new world

static Next keep_result(Replacement *self) {
    return switchover_keep_result(
        self->switchover, self->world ? self->world : replay_world(self->replay), self->replay,
        NEXT(begin_switchover, self, .needs = RESOURCE_STORE));
}

static Next continue_building(Replacement *self) {
    return NEXT(build, self, .needs = self->replay ? replay_needs(self->replay) : 0);
}

static Next refuse_memory(Task *task, const Replacement *self) {
    error_format(task_error(task), ERROR_TOO_LARGE,
                 "that board would not fit within the memory limit (%s)",
                 game_memory_flag(self->parts->game));
    return task_failed(task);
}

static Next drop_present(Task *task, void *state) {
    Replacement *self = state;
    if (game_trim(self->parts->game))
        return continue_building(self);
    if (!game_world(self->parts->game))
        return refuse_memory(task, self);
    task_hold(task, RESOURCE_PRESENT);
    game_set_world(self->parts->game, NULL);
    return continue_building(self);
}

static Next paste_tree(Task *task, Replacement *self) {
    const Game *game = self->parts->game;
    size_t limit = game_world_config(game)->max_memory_bytes;
    size_t room = replay_memory_room(game);
    world_set_memory_limit(self->world, room < limit ? room : limit);
    if (world_paste(self->world, self->command->pattern->tree, (Point){0, 0}, 0, &(Error){0}))
        return keep_result(self);
    return room < limit ? NEXT(drop_present, self, .needs = RESOURCE_WORLD)
                        : refuse_memory(task, self);
}

static Next paint_slice(Task *task, Replacement *self) {
    const Game *game = self->parts->game;
    const Pattern *pattern = self->command->pattern;
    size_t count = pattern ? shape_chunk_count(pattern->shape) : 0;
    for (int i = 0; i < PAINTED_CHUNKS_PER_SLICE && self->chunks_painted < count; i++) {
        if (world_memory_bytes(self->world) >= game_world_config(game)->max_memory_bytes)
            return refuse_memory(task, self);
        if (world_memory_bytes(self->world) >= replay_memory_room(game))
            return NEXT(drop_present, self, .needs = RESOURCE_WORLD);
        Point position;
        Chunk chunk;
        shape_read_chunk(pattern->shape, self->chunks_painted++, 0, &position, &chunk);
        world_write_chunk(self->world, position, &chunk.alive, &chunk);
    }
    task_report(task, (int64_t)self->chunks_painted, (int64_t)count);
    return self->chunks_painted < count ? continue_building(self) : keep_result(self);
}

static Next replay_slice(Task *task, Replacement *self) {
    Replay *replay = self->replay;
    if (!replay_work(replay, replay_memory_room(self->parts->game), task_error(task)))
        return task_failed(task);
    if (replay_is_done(replay))
        return keep_result(self);
    if (replay_is_full(replay))
        return NEXT(drop_present, self, .needs = RESOURCE_WORLD);
    replay_report(replay, task);
    return switchover_pass_waypoint(self->switchover, replay, continue_building(self));
}

static Next build(Task *task, void *state) {
    Replacement *self = state;
    const Pattern *pattern = self->command->pattern;
    if (self->replay)
        return replay_slice(task, self);
    return pattern && pattern->tree ? paste_tree(task, self) : paint_slice(task, self);
}

// The first stages

static Next begin_building(Task *task, void *state) {
    Replacement *self = state;
    task_on_failure(task, NEXT(give_up, self));
    if (!self->world)
        self->replay = replay_create(self->parts, &self->plan.route);
    if (self->plan.route.omitted)
        conflicts_watch(&self->conflicts, self->replay, &self->command->result);
    return continue_building(self);
}

// A `clear` is how a full disk is freed, so in the end it goes without its save.
static Next retry_keeping_present(Task *task, void *state) {
    Replacement *self = state;
    if (!store_error_is_full_disk(task_error(task)))
        return give_up(task, self);
    *task_error(task) = (Error){0};
    task_release(task, RESOURCE_WORLD);
    return ++self->failed_saves < SAVE_ATTEMPTS_ON_FULL_DISK ? NEXT(keep_present, self)
                                                             : begin_building(task, self);
}

static Next keep_present(Task *task, void *state) {
    Replacement *self = state;
    if (!game_world(self->parts->game)) // there is no board yet
        return begin_building(task, self);
    if (self->frees_space)
        task_on_failure(task, NEXT(retry_keeping_present, self));
    return switchover_keep_present(self->switchover, task, NEXT(begin_building, self));
}

static Next count_dropped(Task *task, void *state) {
    (void)task;
    Replacement *self = state;
    timelapse_cancel_all(self->parts);
    return plan_count_dropped(&self->plan, NEXT(keep_present, self));
}

static Next make_plan(Task *task, void *state) {
    Replacement *self = state;
    task_hold(task, RESOURCE_IMAGES);
    return plan_make(&self->plan, self->parts, self->command, self->planner,
                     NEXT(count_dropped, self));
}

static Next begin(Task *task, void *state) {
    task_on_failure(task, NEXT(give_up, state));
    task_set_cancellable(task, true);
    return NEXT(make_plan, state, .needs = RESOURCE_IMAGES);
}

static void release(void *state) {
    Replacement *self = state;
    drop_new_world(self);
    switchover_destroy(self->switchover);
    plan_free(&self->plan);
    timeline_set_wants_tidy(self->parts->timeline, true);
    free(self);
}

static Outcome start(Replacement replacement) {
    Replacement *self = memory_copy(&replacement, sizeof replacement);
    self->switchover = switchover_create(self->parts, &self->plan, self->frees_space);
    return scheduler_start(self->parts->scheduler, self->command,
                           RESOURCE_CHANGES | RESOURCE_TICK | RESOURCE_PAST, NEXT(begin, self),
                           release);
}

// The requests

Outcome replace_with_world(const Parts *parts, Command *command, World *world, bool running) {
    return start((Replacement){parts, command, plan_new_game, .running = running, .world = world});
}

// A board that the server stopped at a limit runs again, since nobody may be there to start it.
Outcome replace_season(const Parts *parts, Command *command, const SeasonInfo *ended, Season next) {
    const Status *status = game_status(parts->game);
    Replacement replacement = {parts,        command,
                               plan_season,  .ended = *ended,
                               .next = next, .running = status->running || status->reason[0]};
    if (!status->settings.season_save[0]) {
        replacement.planner = plan_new_game;
        replacement.world = world_create(game_world_config(parts->game), &status->rule, 0);
    }
    return start(replacement);
}

Outcome handle_clear(const Parts *parts, Command *command) {
    const Rule *rule = command->request.rule;
    World *world = world_create(game_world_config(parts->game),
                                rule ? rule : &game_status(parts->game)->rule, 0);
    return start((Replacement){parts, command, plan_new_game, .frees_space = true, .world = world});
}

Outcome handle_load(const Parts *parts, Command *command) {
    const Pattern *pattern = command->pattern;
    if (!pattern)
        return parser_read_game(parts->parser, command);
    if (pattern->warning[0])
        log_write(&parts->log, log_owners_level(&parts->log, LOG_LEVEL_WARNING), "load: %s",
                  pattern->warning);
    World *world =
        world_create(game_world_config(parts->game), &pattern->rule, pattern->generation);
    return replace_with_world(parts, command, world, false);
}

Outcome handle_restore(const Parts *parts, Command *command) {
    if (!fairness_check_going_back(parts, command, &command->result.error))
        return OUTCOME_DONE;
    return start((Replacement){.parts = parts, .command = command, .planner = plan_restore});
}

Outcome handle_rewind(const Parts *parts, Command *command) {
    if (flag_is_set(command->request.preview))
        return handle_rewind_preview(parts, command);
    if (!fairness_check_going_back(parts, command, &command->result.error))
        return OUTCOME_DONE;
    return start((Replacement){.parts = parts, .command = command, .planner = plan_rewind});
}

Outcome handle_revert(const Parts *parts, Command *command) {
    if (flag_is_set(command->request.preview))
        return handle_revert_preview(parts, command);
    if (flag_is_set(command->request.live))
        return handle_live_revert(parts, command);
    return start((Replacement){.parts = parts, .command = command, .planner = plan_revert});
}
