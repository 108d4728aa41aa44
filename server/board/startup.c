// How a board gets its first world: by replaying the stored one, or from the config.
#include "board/demo.h"
#include "board/parts.h"
#include "board/replay.h"
#include "board/requests.h"

#include <inttypes.h>

// The present is never refused for its size. At worst it cannot be started.
static bool replay_present(Board *board, Error *error) {
    const Status *status = &board->status;
    Route route = {.last_seq = board->seq, .generation = status->generation};
    if (!store_find_checkpoint(board->store, board->seq, status->generation, &route.from, error))
        return false;
    Replay replay = replay_make(&route);
    Progress progress;
    do
        progress = replay_work(board, &replay, SIZE_MAX, error);
    while (progress == PROGRESS_GOING);

    bool done = progress == PROGRESS_DONE;
    if (done && (replay.seq != board->seq || !rule_equal(world_rule(replay.world), &status->rule) ||
                 (status->population != POPULATION_UNKNOWN &&
                  status->population != world_population(replay.world))))
        done = error_set(error, ERROR_STORAGE,
                         "the file is damaged: its history does not lead to its present");
    if (done) {
        board->checkpoint = route.from;
        board->backlog = replay.backlog;
        board_set_world(board, replay.world);
        replay.world = NULL;
    }
    replay_free(&replay);
    return done;
}

static bool recover(Board *board, Error *error) {
    History history; // board_reload_history() has nobody to tell of damage
    if (store_read_status(board->store, &board->status, &board->seq, error) &&
        store_read_history(board->store, &history, error) &&
        (board->seq == 0 || replay_present(board, error)))
        return true;
    return error_set(error, ERROR_STORAGE, "cannot open %s: %s", store_path(board->store),
                     error->message);
}

static bool is_demo(const BoardConfig *config) {
    return config->demo && !config->pattern && !config->rule;
}

// NULL on failure.
static World *make_first_world(const Board *board, const BoardConfig *config, Error *error) {
    const Pattern *pattern = config->pattern;
    Rule rule = config->rule ? *config->rule : pattern ? pattern->rule : rule_life();
    if (pattern && !parsing_check_game(pattern, &rule, error))
        return NULL;
    World *world = world_create(&board->world_config, &rule, pattern ? pattern->generation : 0);
    if (is_demo(config))
        demo_paint(world);
    if (pattern &&
        !shape_paint_within(pattern->shape, world, 0, board->world_config.max_memory_bytes)) {
        error_format(error, ERROR_TOO_LARGE,
                     "the pattern does not fit within the memory limit (--max-memory)");
        world_destroy(world);
        return NULL;
    }
    return world;
}

// It goes the way of any `load`, and its reply is the only event that matters.
static bool begin_game(Board *board, const BoardConfig *config, Error *error) {
    World *world = make_first_world(board, config, error);
    if (!world)
        return false;
    board->status.interval_ms = config->interval_ms;
    board->status.generations_per_tick = 1;

    Request request = request_make(REQUEST_LOAD);
    Errand errand = {.command = command_create(&request), .under_way = true};
    const Reply *reply = &errand.command->reply;
    bool had_world = board->world;
    replace_begin(board, &errand, world, config->start || is_demo(config));
    while (board->task) {
        worker_run_one(board->keeper);
        board_finish_jobs(board, mailbox_collect(board->mailbox).jobs);
        task_work(board);
    }

    bool done = reply->error.code == ERROR_NONE ||
                error_set(error, reply->error.code, "cannot begin a game in %s: %s",
                          store_path(board->store), reply->error.message);
    if (done && had_world)
        log_write(&board->log, LOG_LEVEL_INFO, "the stored board is kept as the save \"%s\"",
                  reply->saved);
    for (Event *event = board_take_events(board), *next; event; event = next) {
        next = event->next;
        event_destroy(event);
    }
    return done;
}

bool startup_run(Board *board, const BoardConfig *config, Error *error) {
    Status *status = &board->status;
    *status = (Status){.guests = ROLE_EDITOR, .chat = true};
    if (!recover(board, error))
        return false;
    store_log_opening(board->store, &board->log);
    board->was_stored = board->world && !config->fresh;
    if (config->guests != ABSENT && config->guests != status->guests) {
        status->guests = (Role)config->guests;
        board->unstored = true;
    }
    if (!board->was_stored && !begin_game(board, config, error))
        return false;

    board_reload_history(board);
    tick_restart(board);
    board_announce(board);
    return true;
}
