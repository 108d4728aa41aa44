// Replacing the present: clear, load, restore, rewind and revert.
//
// Each is a task that stores an image of the present, builds the new world beside it, stores an
// image of that, and then switches over in one transaction. Until then nothing has changed, so
// failing or being cancelled takes no undoing, with one exception: if the two worlds do not fit in
// memory together, the present is dropped, and must then be read back from its image.
#include "base/memory.h"
#include "board/parts.h"
#include "board/plan.h"
#include "board/requests.h"
#include "board/switchover.h"

#include <stdio.h>

#define PAINTED_CHUNKS_PER_SLICE 2048
#define RETRY_NS SECOND_NS

typedef struct Replacement Replacement;
typedef Progress Stage(Board *board, Replacement *replacement, Error *error);

struct Replacement {
    Task task;
    Stage *stage;
    bool running; // afterwards
    Plan plan;
    Replay replay; // holds the new world, however that is made
    size_t chunks_painted;
    Capture *capture;
    int failed_saves;
    int64_t waypoint_bytes;
    Switchover switchover;
    int64_t retry_at_ns;
};

static Stage find_route, keep_present, build, keep_waypoint, keep_result, switch_over, give_up;

static RequestType type_of(const Replacement *replacement) {
    return replacement->task.errand->command->request.type;
}

static bool is_same_game(const Replacement *replacement) {
    return type_of(replacement) == REQUEST_REWIND || type_of(replacement) == REQUEST_REVERT;
}

static bool is_replayed(const Replacement *replacement) {
    return is_same_game(replacement) || type_of(replacement) == REQUEST_RESTORE;
}

// Goes on to the next stage once this one is done.
static Progress then(Replacement *replacement, Progress progress, Stage *next) {
    if (progress != PROGRESS_DONE)
        return progress;
    replacement->stage = next;
    return PROGRESS_GOING;
}

static Progress find_route(Board *board, Replacement *replacement, Error *error) {
    if (upkeep_is_capturing(board))
        return PROGRESS_WAITING;
    Progress progress =
        plan_work(board, &replacement->plan, &replacement->task.errand->command->request, error);
    replacement->replay = replay_make(&replacement->plan.route);
    return then(replacement, progress, keep_present);
}

static Progress keep_present(Board *board, Replacement *replacement, Error *error) {
    if (!board->world) // there is no board yet
        return then(replacement, PROGRESS_DONE, build);
    Progress progress = capture_present(board, &replacement->capture,
                                        task_is_interrupted(board, &replacement->task),
                                        &replacement->switchover.old_image, error);
    // A `clear` is how a full disk is freed. It tries twice, and then goes without its save.
    if (progress == PROGRESS_FAILED && replacement->switchover.frees_space &&
        store_error_is_full_disk(error)) {
        *error = (Error){0};
        replacement->switchover.old_image = 0;
        if (++replacement->failed_saves < 2)
            return PROGRESS_GOING;
        progress = PROGRESS_DONE;
    }
    return then(replacement, progress, build);
}

// How large the new world may grow. Beside the present, the two get little more than the limit.
// Alone it gets twice that, since a world that once ran here may have overshot it in one
// generation.
static size_t memory_room(const Board *board) {
    size_t limit = board->world_config.max_memory_bytes;
    if (!board->world)
        return 2 * limit;
    size_t both = limit + limit / 4;
    size_t present = world_memory_bytes(board->world);
    return present < both ? both - present : 1;
}

static Progress refuse_memory(Error *error) {
    error_format(error, ERROR_TOO_LARGE,
                 "that board would not fit within the memory limit (--max-memory)");
    return PROGRESS_FAILED;
}

static Progress make_room(Board *board, Error *error) {
    if (!board->world)
        return refuse_memory(error);
    if (board->world_holds)
        return PROGRESS_WAITING;
    board_set_world(board, NULL);
    return PROGRESS_GOING;
}

static Progress paint(Board *board, Replacement *replacement, Error *error) {
    World *world = replacement->replay.world;
    const Shape *shape = replacement->task.errand->pattern.shape;
    size_t count = shape ? shape_chunk_count(shape) : 0;
    Chunk chunk = {0};
    for (int i = 0; i < PAINTED_CHUNKS_PER_SLICE && replacement->chunks_painted < count; i++) {
        if (world_memory_bytes(world) >= board->world_config.max_memory_bytes)
            return refuse_memory(error);
        if (world_memory_bytes(world) >= memory_room(board))
            return make_room(board, error);
        Point position;
        chunk.alive = *shape_chunk(shape, replacement->chunks_painted++, &position);
        world_write_chunk(world, position, &chunk.alive, &chunk);
    }
    task_report(board, &replacement->task, (int64_t)replacement->chunks_painted, (int64_t)count);
    return replacement->chunks_painted < count ? PROGRESS_GOING : PROGRESS_DONE;
}

// A long replay leaves checkpoints as it goes, in place of those that it makes untrue: further
// apart as they run out, and only while they take a small part of the disk's budget.
static bool wants_waypoint(const Board *board, const Replacement *replacement) {
    const Replay *replay = &replacement->replay;
    size_t count = replacement->switchover.checkpoint_count;
    const Checkpoint *last =
        count ? &replacement->switchover.checkpoints[count - 1] : &replay->route.from;
    // The gap doubles after every four.
    Backlog backlog = {replay->backlog.replay_ns >> (count / 4), replay->backlog.journal_bytes};
    return is_same_game(replacement) && replay_is_whole(replay) &&
           (replay->seq != last->seq || world_generation(replay->world) != last->generation) &&
           count + 1 < MAX_NEW_CHECKPOINTS &&
           replacement->waypoint_bytes < 2 * store_journal_allowance_bytes(board->store) &&
           upkeep_is_worth_checkpoint(board, backlog);
}

static Progress replay_slice(Board *board, Replacement *replacement, Error *error) {
    Replay *replay = &replacement->replay;
    Progress progress = replay_work(board, replay, memory_room(board), error);
    if (progress != PROGRESS_GOING)
        return progress;
    if (replay->is_full)
        return make_room(board, error);

    int64_t first = replay->route.from.generation;
    task_report(board, &replacement->task, world_generation(replay->world) - first,
                replay->route.generation - first);
    if (wants_waypoint(board, replacement))
        replacement->stage = keep_waypoint;
    return PROGRESS_GOING;
}

static Progress build(Board *board, Replacement *replacement, Error *error) {
    Stage *slice = is_replayed(replacement) ? replay_slice : paint;
    return then(replacement, slice(board, replacement, error), keep_result);
}

// Adds a checkpoint of the new world as it stands, after the entry `seq`.
static Progress keep_world(Board *board, Replacement *replacement, int64_t seq, Error *error) {
    Replay *replay = &replacement->replay;
    Captured captured = {.image = replay->route.from.image};
    if (type_of(replacement) != REQUEST_RESTORE) {
        if (!replacement->capture) {
            replacement->capture = capture_begin(board, replay->world);
            if (replacement->switchover.frees_space)
                capture_use_reserve(replacement->capture);
        }
        Progress progress =
            capture_work(board, &replacement->capture,
                         task_is_interrupted(board, &replacement->task), &captured, error);
        if (progress != PROGRESS_DONE)
            return progress;
    }
    switchover_add_checkpoint(board, &replacement->switchover, replay->world, seq, captured.image,
                              replay->backlog);
    replay->backlog = (Backlog){0};
    replacement->waypoint_bytes += captured.bytes;
    return PROGRESS_DONE;
}

static Progress keep_waypoint(Board *board, Replacement *replacement, Error *error) {
    return then(replacement, keep_world(board, replacement, replacement->replay.seq, error), build);
}

static Progress keep_result(Board *board, Replacement *replacement, Error *error) {
    return then(replacement, keep_world(board, replacement, board->seq + 1, error), switch_over);
}

static void end(Board *board, Replacement *replacement) {
    replay_free(&replacement->replay);
    upkeep_want_tidy(board);
    task_end(board, &replacement->task);
}

static void fail(Replacement *replacement) {
    Error *error = errand_error(replacement->task.errand);
    if (error->code == ERROR_CANCELLED)
        error_format(error, ERROR_CANCELLED, "a stop interrupted the %s, and nothing has changed",
                     request_name(type_of(replacement)));
    replay_free(&replacement->replay);
    replacement->task.is_switching = false;
    replacement->stage = give_up;
}

static void finish_switchover(Board *board, Job *job) {
    Replacement *replacement = (Replacement *)board->task;
    Reply *reply = &replacement->task.errand->command->reply;
    if (!job->succeeded) {
        reply->error = job->error;
        board_refuse_change(board, &reply->error);
        fail(replacement);
        return;
    }
    if (replacement->failed_saves && !replacement->switchover.old_image)
        log_write(&board->log, LOG_LEVEL_WARNING,
                  "the board was cleared without an automatic save, since the disk is full");
    snprintf(reply->saved, sizeof reply->saved, "%s", replacement->switchover.saved);
    switchover_apply(board, &replacement->switchover, replacement->replay.world);
    replacement->replay.world = NULL;
    end(board, replacement);
}

static Progress switch_over(Board *board, Replacement *replacement, Error *error) {
    (void)error;
    if (board->store_is_lent || board->world_holds)
        return PROGRESS_WAITING;
    replacement->task.is_switching = true;
    replacement->switchover.route = is_same_game(replacement) ? &replacement->plan.route : NULL;
    replacement->switchover.last_kept_seq = replacement->replay.seq;
    switchover_begin(board, &replacement->switchover, replacement->task.errand->command,
                     replacement->replay.world, replacement->running, finish_switchover);
    return PROGRESS_WAITING;
}

// Reads the present back if it was dropped. There is no board without it, so it never stops trying.
static Progress give_up(Board *board, Replacement *replacement, Error *error) {
    (void)error;
    Replay *replay = &replacement->replay;
    if (board->world || board->closing || !replacement->switchover.old_image)
        return PROGRESS_DONE;
    if (!replay->route.from.image) {
        Route route = route_to_image(replacement->switchover.old_image, board->status.generation);
        *replay = replay_make(&route);
    }
    Error failure;
    Progress progress = replay_work(board, replay, SIZE_MAX, &failure);
    if (progress == PROGRESS_DONE) {
        board_set_world(board, replay->world);
        replay->world = NULL;
    } else if (progress == PROGRESS_FAILED) {
        board_note_write(board, &failure);
        replay_free(replay);
        replacement->retry_at_ns = board_now_ns(board) + RETRY_NS;
        return PROGRESS_GOING;
    }
    return progress;
}

static int64_t work(Board *board, Task *task) {
    Replacement *replacement = (Replacement *)task;
    Error *error = errand_error(task->errand);
    if (task->is_switching)
        return NEVER_NS;
    if (board_now_ns(board) < replacement->retry_at_ns && !board->closing)
        return replacement->retry_at_ns;

    Progress progress = PROGRESS_FAILED;
    // A capture looks out for an interruption itself, since it may have a job to wait for.
    if (task_is_interrupted(board, task) && !replacement->capture && replacement->stage != give_up)
        error->code = ERROR_CANCELLED;
    else
        progress = replacement->stage(board, replacement, error);

    if (progress == PROGRESS_FAILED)
        fail(replacement);
    if (progress == PROGRESS_DONE)
        end(board, replacement);
    return progress_due_ns(progress);
}

void replace_begin(Board *board, Errand *errand, World *world, bool running) {
    Replacement *replacement = memory_alloc(sizeof *replacement);
    replacement->task = (Task){.errand = errand, .work = work};
    replacement->stage = world ? keep_present : find_route;
    replacement->running = running;
    replacement->switchover.frees_space = type_of(replacement) == REQUEST_CLEAR;
    replacement->replay.world = world;
    task_begin(board, &replacement->task);
}

Outcome handle_replace(Board *board, Errand *errand) {
    const Request *request = &errand->command->request;
    const WorldConfig *config = &board->world_config;
    World *world = NULL;
    if (request->type == REQUEST_CLEAR) {
        world = world_create(config, request->rule ? request->rule : &board->status.rule, 0);
    } else if (request->type == REQUEST_LOAD) {
        if (!errand->parsed)
            return parsing_prepare(board, errand);
        if (errand->pattern.warning[0])
            log_write(&board->log, LOG_LEVEL_WARNING, "load: %s", errand->pattern.warning);
        world = world_create(config, &errand->pattern.rule, errand->pattern.generation);
    }
    replace_begin(board, errand, world, false);
    return OUTCOME_UNDER_WAY;
}
