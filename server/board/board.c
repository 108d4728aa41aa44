// A board's life, and the turns in which its parts work.
#include "board/board.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/committer.h"
#include "board/edit/batch.h"
#include "board/events.h"
#include "board/game.h"
#include "board/history/maintenance.h"
#include "board/history/timeline.h"
#include "board/moderation.h"
#include "board/publish/publisher.h"
#include "board/query/overview.h"
#include "board/query/parser.h"
#include "board/query/png_picture.h"
#include "board/queue.h"
#include "board/replies.h"
#include "board/scheduler.h"
#include "board/site/listing.h"
#include "board/site/quota.h"
#include "board/startup.h"
#include "board/tick.h"

#include <stdlib.h>

struct Board {
    Parts parts;
    Queue *queue;
    Maintenance *maintenance;
    Channel *channel;
    bool was_stored;
    int64_t opening_ns; // of processor time

    const BoardThreads *executors;
    Actor *actor;
    bool has_threads;
};

static int64_t take_turn(void *context) {
    Board *board = context;
    channel_set_busy_since(board->channel, parts_now_ns(&board->parts));
    int64_t due_ns = board_work(board);
    channel_set_busy_since(board->channel, 0);
    return due_ns;
}

static WorldConfig configure_world(const BoardConfig *config) {
    WorldConfig world = {.threads = config->threads, .max_memory_bytes = config->max_memory_bytes};
    if (config->executors)
        world.lender = (ThreadLender){executor_lend, config->executors->turns};
    return world;
}

static Board *create(const BoardConfig *config, Channel *channel, Store *store) {
    Board *board = memory_alloc(sizeof *board);
    board->channel = channel;
    board->executors = config->executors;
    board->actor = actor_create(take_turn, board);
    Parts *parts = &board->parts;
    *parts = (Parts){
        .clock = config->clock, .log = config->log, .store = store, .commons = config->commons};
    parts->access = access_list_create();
    parts->billing =
        billing_create(config->limiter, config->clock, commons_is_of_sandboxes(parts->commons));
    WorldConfig world_config = configure_world(config);
    parts->game =
        game_create(&world_config,
                    parts->commons ? commons_names(parts->commons)->memory_flags : "--max-memory",
                    config->clock);
    parts->events = events_create(parts->game, channel);
    parts->scheduler = scheduler_create(parts, actor_notify(board->actor));
    parts->committer = committer_create(parts);
    parts->timeline = timeline_create(parts);
    parts->tick = tick_create(parts);
    parts->listing = listing_create(parts);
    parts->quota = quota_create(parts, config->processor_time);
    parts->publisher = publisher_create(parts);
    parts->replies = replies_create(parts);
    parts->batch = batch_create(parts, config->seed);
    parts->parser = parser_create(parts);
    parts->overview = overview_cache_create();
    parts->pictures = picture_cache_create();
    board->queue = queue_create(parts);
    board->maintenance = maintenance_create(parts);
    return board;
}

// It has no tasks by now.
static void destroy(Board *board, bool is_sound) {
    Parts *parts = &board->parts;
    maintenance_destroy(board->maintenance);
    queue_destroy(board->queue);
    picture_cache_destroy(parts->pictures);
    overview_cache_destroy(parts->overview);
    parser_destroy(parts->parser);
    batch_destroy(parts->batch);
    replies_destroy(parts->replies);
    publisher_destroy(parts->publisher);
    quota_destroy(parts->quota);
    listing_destroy(parts->listing);
    tick_destroy(parts->tick);
    timeline_destroy(parts->timeline);
    committer_destroy(parts->committer);
    scheduler_destroy(parts->scheduler);
    events_destroy(parts->events);
    game_destroy(parts->game);
    billing_destroy(parts->billing);
    access_list_destroy(parts->access);
    store_close(parts->store, is_sound);
    actor_destroy(board->actor);
    free(board);
}

Board *board_open(const BoardConfig *config, Channel *channel, Error *error) {
    int64_t began_ns = clock_thread_cpu_ns();
    size_t max_history_bytes = config->max_history_bytes ? config->max_history_bytes : SIZE_MAX;
    Store *store = config->name ? store_open_small(config->folder, max_history_bytes, error)
                                : store_open(config->folder, max_history_bytes, error);
    if (!store)
        return NULL;
    Board *board = create(config, channel, store);
    if (!startup_run(&board->parts, config, &board->was_stored, error)) {
        destroy(board, false);
        return NULL;
    }
    if (config->executors) // without them, the board must not depend on the machine
        board->opening_ns = clock_thread_cpu_ns() - began_ns;
    return board;
}

// Returns the newest frame that the room has finished.
static int64_t take_inbox(Board *board) {
    Inbox inbox;
    channel_take_inbox(board->channel, &inbox);
    queue_add(board->queue, &inbox.commands);
    if (inbox.reserved_player_id != ABSENT)
        moderation_reserve_player_ids(&board->parts, inbox.reserved_player_id);
    return inbox.finished_frame;
}

void board_close(Board *board) {
    board_stop_threads(board);
    take_inbox(board);
    scheduler_cancel_all(board->parts.scheduler);
    if (board->parts.commons)
        maintenance_checkpoint_at_sleep(board->maintenance);
    listing_store_at_close(board->parts.listing);
    committer_sync_at_close(board->parts.committer);
    destroy(board, true);
}

void board_discard(Board *board) {
    board_stop_threads(board);
    scheduler_cancel_all(board->parts.scheduler);
    destroy(board, false);
}

bool board_was_stored(const Board *board) {
    return board->was_stored;
}

World *board_world(const Board *board) {
    return game_world(board->parts.game);
}

int64_t board_work(Board *board) {
    const Parts *parts = &board->parts;
    scheduler_collect(parts->scheduler);
    int64_t finished_frame = take_inbox(board);
    if (quota_review(parts->quota, board->opening_ns + actor_spent_ns(board->actor) +
                                       scheduler_spent_ns(parts->scheduler)))
        queue_interrupt(board->queue);

    // The tick comes first, to be on time, and commands have the store before tasks do.
    int64_t due_ns = tick_work(parts->tick);
    due_ns = number_min(due_ns, queue_work(board->queue));
    due_ns = number_min(due_ns, maintenance_work(board->maintenance));
    due_ns = number_min(due_ns, scheduler_work(parts->scheduler));
    due_ns = number_min(due_ns, publisher_work(parts->publisher, finished_frame));
    due_ns = number_min(due_ns, listing_work(parts->listing));

    replies_send_synced(parts->replies);
    if (scheduler_is_free(parts->scheduler, RESOURCE_STORE)) {
        events_set_store_bytes(parts->events, store_size_bytes(parts->store));
        quota_set_store_bytes(parts->quota, store_size_bytes(parts->store));
    }
    if (!publisher_has_news(parts->publisher))
        events_send_changed_stats(parts->events);
    return due_ns == NEVER_NS ? NEVER_NS : number_max(due_ns, parts_now_ns(parts));
}

void board_start_threads(Board *board) {
    const Commons *commons = board->parts.commons;
    Priority priority = !commons                           ? PRIORITY_FOREMOST
                        : commons_is_of_sandboxes(commons) ? PRIORITY_LOW
                                                           : PRIORITY_USUAL;
    board->has_threads = true;
    channel_notify_board(board->channel, actor_notify(board->actor));
    scheduler_start_threads(board->parts.scheduler, board->executors, priority);
    actor_start(board->actor, board->executors->turns, priority);
}

void board_stop_threads(Board *board) {
    if (!board->has_threads)
        return;
    board->has_threads = false;
    actor_stop(board->actor);
    scheduler_stop_threads(board->parts.scheduler);
    channel_notify_board(board->channel, (Notify){0});
}
