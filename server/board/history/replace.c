// Replacing the present.
//
// Each of these requests is a task that stores an image of the present, builds the new world beside
// it, stores an image of that, and then switches over in one transaction. Until then nothing has
// changed, so failing or being cancelled takes no undoing, with one exception: if the two worlds do
// not fit in memory together, the present is dropped, and must then be read back from its image.
#include "board/history/replace.h"

#include "base/memory.h"
#include "board/committer.h"
#include "board/events.h"
#include "board/history/capture.h"
#include "board/history/plan.h"
#include "board/history/switchover.h"
#include "board/query/parser.h"
#include "board/tick.h"
#include "store/budget.h"

#include <stdlib.h>

#define PAINTED_CHUNKS_PER_SLICE 2048
#define RETRY_NS SECOND_NS
#define SAVE_ATTEMPTS_ON_FULL_DISK 2

typedef struct Replacement {
    const Parts *parts;
    Command *command;
    bool running; // afterwards
    Capture *capture;
    Switchover switchover;
    int failed_saves;

    // The new world is either given, with any cells of the command's pattern yet to be painted...
    World *world;
    size_t chunks_painted;
    // ...or replayed.
    Planner *planner;
    Plan plan;
    Replay *replay;
    int64_t waypoint_bytes;
} Replacement;

static Stage keep_present, build, read_present_back;

static World *new_world(const Replacement *self) {
    return self->world ? self->world : replay_world(self->replay);
}

static void drop_new_world(Replacement *self) {
    world_destroy(self->world);
    replay_destroy(self->replay);
    self->world = NULL;
    self->replay = NULL;
}

// Failure

static Next continue_reading_back(Replacement *self) {
    if (!self->replay) {
        Route route =
            route_to_image(self->switchover.old_image, game_status(self->parts->game)->generation);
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
    Error *error = task_error(task);
    if (self->command->request.revert)
        error_format(error, error->code, "the ban holds, but the revert failed: %s",
                     error->message);
    task_set_cancellable(task, false);
    task_release(task, RESOURCE_WORLD | RESOURCE_STORE);
    drop_new_world(self);
    bool was_dropped = !game_world(self->parts->game) && self->switchover.old_image;
    return was_dropped ? continue_reading_back(self) : TASK_DONE;
}

// The switchover

static void note_in_result(const Replacement *self, const Rule *old_rule) {
    Result *result = &self->command->result;
    if (self->switchover.old_image)
        buffer_append_text(&result->saved, self->switchover.saved);
    if (!self->switchover.route)
        result_warn_of_lost_grid(result, old_rule, &self->switchover.status.rule);
    if (self->failed_saves < SAVE_ATTEMPTS_ON_FULL_DISK)
        return;
    const char *warning = "the board was cleared with no automatic save, since the disk is full";
    result_warn(result, warning);
    log_write(&self->parts->log, LOG_LEVEL_WARNING, "%s", warning);
}

// Makes the game agree with its store.
static Next swap_worlds(Task *task, void *state) {
    (void)task;
    Replacement *self = state;
    const Parts *parts = self->parts;
    const Switchover *switchover = &self->switchover;
    note_in_result(self, &game_status(parts->game)->rule);

    Status status = switchover->status;
    status.reserved_player_id = game_status(parts->game)->reserved_player_id;
    game_set_world(parts->game, self->world);
    self->world = NULL;
    game_set_status(parts->game, &status);
    game_set_seq(parts->game, switchover->mark.seq);
    timeline_set_checkpoint(
        parts->timeline, &switchover->checkpoints[switchover->checkpoint_count - 1], (Backlog){0});
    timeline_read_history(parts->timeline, &(Error){0});
    tick_restart(parts->tick);
    committer_end_sync(parts->committer, NULL);
    events_send_status(parts->events);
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
    if (!switchover_write(&self->switchover, self->parts->store, task_error(task)))
        return NEXT(refuse_switchover, self);
    return NEXT(swap_worlds, self, .needs = RESOURCE_WORLD);
}

static Next begin_switchover(Task *task, void *state) {
    Replacement *self = state;
    const Parts *parts = self->parts;
    Switchover *switchover = &self->switchover;
    if (self->replay) {
        switchover->last_kept_seq = replay_seq(self->replay);
        self->world = replay_take_world(self->replay);
    }
    switchover->mark = timeline_make_entry(parts->timeline, self->command);
    switchover->mark.generation = world_generation(self->world);

    Status *status = &switchover->status;
    *status = *game_status(parts->game);
    status->running = self->running;
    status->generation = world_generation(self->world);
    status->population = world_population(self->world);
    status->rule = *world_rule(self->world);
    status->epoch++;
    status->reason[0] = '\0';

    // Until the swap, any other commit would store the old game's status.
    task_hold(task, RESOURCE_STORE);
    task_set_cancellable(task, false);
    committer_begin_sync(parts->committer);
    return NEXT(write_switchover, self, .on = ON_STORE_WORKER);
}

// Checkpoints of the new world

static void add_checkpoint(Replacement *self, int64_t image, int64_t seq) {
    Backlog backlog = self->replay ? replay_take_backlog(self->replay) : (Backlog){0};
    self->switchover.checkpoints[self->switchover.checkpoint_count++] = (Checkpoint){
        .image = image,
        .seq = seq,
        .generation = world_generation(new_world(self)),
        .time_ms = clock_wall_ms(&self->parts->clock),
        .replay_ns = backlog.replay_ns,
        .journal_bytes = backlog.journal_bytes,
    };
}

static Next add_last_checkpoint(Replacement *self, int64_t image) {
    add_checkpoint(self, image, game_seq(self->parts->game) + 1);
    return NEXT(begin_switchover, self, .needs = RESOURCE_STORE);
}

static Next finish_keeping_result(Task *task, void *state) {
    (void)task;
    Replacement *self = state;
    return add_last_checkpoint(self, capture_result(self->capture).image);
}

static Next keep_result(Replacement *self) {
    if (self->replay && !self->switchover.route) // a save, which is an image already
        return add_last_checkpoint(self, self->plan.route.from.image);
    return capture_world(self->capture, new_world(self), self->switchover.frees_space,
                         NEXT(finish_keeping_result, self));
}

static Next continue_building(Replacement *self) {
    return NEXT(build, self, .needs = self->replay ? replay_needs(self->replay) : 0);
}

static Next finish_keeping_waypoint(Task *task, void *state) {
    (void)task;
    Replacement *self = state;
    Captured captured = capture_result(self->capture);
    add_checkpoint(self, captured.image, replay_seq(self->replay));
    self->waypoint_bytes += captured.bytes;
    return continue_building(self);
}

// A long replay leaves checkpoints as it goes, in place of those that it makes untrue: further
// apart as they run out, and only while they take a small part of the disk's budget.
static bool wants_waypoint(const Replacement *self) {
    const Replay *replay = self->replay;
    size_t count = self->switchover.checkpoint_count;
    const Checkpoint *last =
        count ? &self->switchover.checkpoints[count - 1] : &self->plan.route.from;
    Backlog backlog = replay_backlog(replay);
    backlog.replay_ns >>= count / 4; // the gap doubles after every four
    return self->switchover.route && replay_is_whole(replay) &&
           (replay_seq(replay) != last->seq ||
            world_generation(replay_world(replay)) != last->generation) &&
           count + 1 < MAX_NEW_CHECKPOINTS &&
           self->waypoint_bytes < 2 * store_journal_allowance_bytes(self->parts->store) &&
           timeline_is_worth_checkpoint(self->parts->timeline, backlog);
}

// Building the new world

// How large it may grow. Beside the present, the two get little more than the limit. Alone it gets
// twice that, since a world that once ran here may have overshot it in one generation.
static size_t memory_room(const Game *game) {
    size_t limit = game_world_config(game)->max_memory_bytes;
    if (!game_world(game))
        return 2 * limit;
    size_t both = limit + limit / 4;
    size_t present = world_memory_bytes(game_world(game));
    return present < both ? both - present : 1;
}

static Next refuse_memory(Task *task) {
    error_format(task_error(task), ERROR_TOO_LARGE,
                 "that board would not fit within the memory limit (--max-memory)");
    return task_failed(task);
}

static Next drop_present(Task *task, void *state) {
    Replacement *self = state;
    if (!game_world(self->parts->game))
        return refuse_memory(task);
    task_hold(task, RESOURCE_PRESENT);
    game_set_world(self->parts->game, NULL);
    return continue_building(self);
}

static Next paint_slice(Task *task, Replacement *self) {
    const Game *game = self->parts->game;
    const Pattern *pattern = self->command->pattern;
    size_t count = pattern ? shape_chunk_count(pattern->shape) : 0;
    Chunk chunk = {0};
    for (int i = 0; i < PAINTED_CHUNKS_PER_SLICE && self->chunks_painted < count; i++) {
        if (world_memory_bytes(self->world) >= game_world_config(game)->max_memory_bytes)
            return refuse_memory(task);
        if (world_memory_bytes(self->world) >= memory_room(game))
            return NEXT(drop_present, self, .needs = RESOURCE_WORLD);
        Point position;
        chunk.alive = *shape_chunk(pattern->shape, self->chunks_painted++, &position);
        world_write_chunk(self->world, position, &chunk.alive, &chunk);
    }
    task_report(task, (int64_t)self->chunks_painted, (int64_t)count);
    return self->chunks_painted < count ? continue_building(self) : keep_result(self);
}

static Next replay_slice(Task *task, Replacement *self) {
    Replay *replay = self->replay;
    if (!replay_work(replay, memory_room(self->parts->game), task_error(task)))
        return task_failed(task);
    if (replay_is_done(replay))
        return keep_result(self);
    if (replay_is_full(replay))
        return NEXT(drop_present, self, .needs = RESOURCE_WORLD);

    const Route *route = &self->plan.route;
    task_report(task, world_generation(replay_world(replay)) - route->from.generation,
                route->generation - route->from.generation);
    if (!wants_waypoint(self))
        return continue_building(self);
    return capture_world(self->capture, replay_world(replay), false,
                         NEXT(finish_keeping_waypoint, self));
}

static Next build(Task *task, void *state) {
    Replacement *self = state;
    return self->replay ? replay_slice(task, self) : paint_slice(task, self);
}

// The first stages

static Next finish_keeping_present(Task *task, void *state) {
    Replacement *self = state;
    self->switchover.old_image = capture_result(self->capture).image;
    task_on_failure(task, NEXT(give_up, self));
    return continue_building(self);
}

// A `clear` is how a full disk is freed, so in the end it goes without its save.
static Next retry_keeping_present(Task *task, void *state) {
    Replacement *self = state;
    if (!store_error_is_full_disk(task_error(task)))
        return give_up(task, self);
    *task_error(task) = (Error){0};
    task_release(task, RESOURCE_WORLD);
    if (++self->failed_saves < SAVE_ATTEMPTS_ON_FULL_DISK)
        return NEXT(keep_present, self);
    task_on_failure(task, NEXT(give_up, self));
    return continue_building(self);
}

static Next keep_present(Task *task, void *state) {
    Replacement *self = state;
    if (!game_world(self->parts->game)) // there is no board yet
        return continue_building(self);
    if (self->switchover.frees_space)
        task_on_failure(task, NEXT(retry_keeping_present, self));
    return capture_present(self->capture, task, NEXT(finish_keeping_present, self));
}

static Next find_route(Task *task, void *state) {
    Replacement *self = state;
    if (!self->planner(self->parts, &self->command->request, &self->plan, task_error(task)))
        return task_failed(task);
    if (self->plan.is_unfinished)
        return NEXT(find_route, self, .needs = RESOURCE_STORE);
    self->replay = replay_create(self->parts, &self->plan.route);
    return NEXT(keep_present, self);
}

static Next take_images(Task *task, void *state) {
    Replacement *self = state;
    task_hold(task, RESOURCE_IMAGES);
    return self->planner ? NEXT(find_route, self, .needs = RESOURCE_STORE)
                         : NEXT(keep_present, self);
}

static Next begin(Task *task, void *state) {
    task_on_failure(task, NEXT(give_up, state));
    task_set_cancellable(task, true);
    return NEXT(take_images, state, .needs = RESOURCE_IMAGES);
}

static void release(void *state) {
    Replacement *self = state;
    drop_new_world(self);
    capture_destroy(self->capture);
    timeline_set_wants_tidy(self->parts->timeline, true);
    free(self);
}

static Replacement *create(const Parts *parts, Command *command) {
    Replacement *self = memory_alloc(sizeof *self);
    self->parts = parts;
    self->command = command;
    self->capture = capture_create(parts);
    return self;
}

static Outcome start(Replacement *self) {
    return scheduler_start(self->parts->scheduler, self->command, RESOURCE_CHANGES | RESOURCE_TICK,
                           NEXT(begin, self), release);
}

// The requests

Outcome replace_with_world(const Parts *parts, Command *command, World *world, bool running) {
    Replacement *self = create(parts, command);
    self->world = world;
    self->running = running;
    return start(self);
}

Outcome handle_clear(const Parts *parts, Command *command) {
    const Rule *rule = command->request.rule;
    Replacement *self = create(parts, command);
    self->world = world_create(game_world_config(parts->game),
                               rule ? rule : &game_status(parts->game)->rule, 0);
    self->switchover.frees_space = true;
    return start(self);
}

Outcome handle_load(const Parts *parts, Command *command) {
    const Pattern *pattern = command->pattern;
    if (!pattern)
        return parser_read_game(parts->parser, command);
    if (pattern->warning[0])
        log_write(&parts->log, LOG_LEVEL_WARNING, "load: %s", pattern->warning);
    World *world =
        world_create(game_world_config(parts->game), &pattern->rule, pattern->generation);
    return replace_with_world(parts, command, world, false);
}

static Outcome replace_by_replay(const Parts *parts, Command *command, Planner *planner,
                                 bool is_same_game) {
    Replacement *self = create(parts, command);
    self->planner = planner;
    self->switchover.route = is_same_game ? &self->plan.route : NULL;
    return start(self);
}

Outcome handle_restore(const Parts *parts, Command *command) {
    return replace_by_replay(parts, command, plan_restore, false);
}

Outcome handle_rewind(const Parts *parts, Command *command) {
    return replace_by_replay(parts, command, plan_rewind, true);
}

Outcome handle_revert(const Parts *parts, Command *command) {
    return replace_by_replay(parts, command, plan_revert, true);
}
