// A board's life and its turns. state.h describes the inside.
#include "board/board.h"

#include "base/memory.h"
#include "board/parts.h"

#include <stdlib.h>

static Board *create(const BoardConfig *config, Store *store) {
    Board *board = memory_alloc(sizeof *board);
    board->clock = config->clock;
    board->log = config->log;
    // Low enough to be doubled.
    size_t max_memory_bytes = config->max_memory_bytes;
    if (max_memory_bytes == 0 || max_memory_bytes > SIZE_MAX / 2)
        max_memory_bytes = SIZE_MAX / 2;
    board->world_config =
        (WorldConfig){.threads = config->threads, .max_memory_bytes = max_memory_bytes};
    world_kernel_names(&board->kernel, 1);
    board->store = store;

    board->mailbox = mailbox_create(config->clock);
    board->keeper = worker_create(board->mailbox, config->clock);
    board->reader = worker_create(board->mailbox, config->clock);
    dispatch_init(&board->queue);
    board->publishing.publisher = publisher_create();
    board->undo = undo_create();
    board->billing = billing_create(config->limiter, config->clock);
    board->random = (Random){config->seed};
    board->upkeep = upkeep_create();
    return board;
}

static void destroy(Board *board, bool sound) {
    command_list_free(&board->owed);
    free(board->overview);
    upkeep_destroy(board->upkeep);
    billing_destroy(board->billing);
    undo_destroy(board->undo);
    publisher_destroy(board->publishing.publisher);
    dispatch_free(&board->queue);
    worker_destroy(board->reader);
    worker_destroy(board->keeper);
    mailbox_destroy(board->mailbox);
    world_destroy(board->world);
    store_close(board->store, sound);
    free(board);
}

static void publish_sizes(Board *board) {
    if (board->world && !board->store_is_lent)
        mailbox_set_sizes(board->mailbox, world_memory_bytes(board->world),
                          store_size_bytes(board->store));
}

// Cancels what is under way, and waits for it to unwind.
static void wind_down(Board *board) {
    board->closing = true;
    while (board->jobs_out || board->task || board->exporting || board->inquiry ||
           upkeep_is_capturing(board))
        board_work(board);
}

Board *board_open(const BoardConfig *config, Error *error) {
    size_t max_history_bytes = config->max_history_bytes ? config->max_history_bytes : SIZE_MAX;
    Store *store = store_open(config->folder, max_history_bytes, error);
    if (!store)
        return NULL;
    Board *board = create(config, store);
    if (!startup_run(board, config, error)) {
        wind_down(board);
        destroy(board, false);
        return NULL;
    }
    publish_sizes(board);
    return board;
}

void board_close(Board *board) {
    board_stop_threads(board);
    wind_down(board);
    if (board->unstored) {
        Error error;
        store_begin(board->store);
        if (!board_commit(board, &board->status, &error))
            log_write(&board->log, LOG_LEVEL_ERROR, "cannot store the last generations in %s: %s",
                      store_path(board->store), error.message);
    }
    destroy(board, true);
}

bool board_was_stored(const Board *board) {
    return board->was_stored;
}

const char *board_kernel(const Board *board) {
    return board->kernel;
}

bool board_read_roster(Board *board, const Roster *roster, Error *error) {
    return store_read_players(board->store, roster->player, roster->context, error) &&
           store_read_bans(board->store, roster->ban, roster->context, error) &&
           store_read_invites(board->store, roster->invite, roster->context, error);
}

int64_t board_work(Board *board) {
    if (!board->has_threads) {
        worker_run_one(board->keeper);
        worker_run_one(board->reader);
    }
    Mail mail = mailbox_collect(board->mailbox);
    board_finish_jobs(board, mail.jobs);
    dispatch_accept(&board->queue, mail.commands.first);
    board->stirred = false;

    // The tick comes first, to be on time. Upkeep comes last, so that the others have had the store
    // before it is lent again.
    int64_t due_ns = tick_work(board);
    due_ns = number_min(due_ns, dispatch_work(board));
    due_ns = number_min(due_ns, export_work(board));
    due_ns = number_min(due_ns, inquiry_work(board));
    due_ns = number_min(due_ns, task_work(board));
    due_ns = number_min(due_ns, publishing_work(board));
    publish_sizes(board);
    due_ns = number_min(due_ns, upkeep_work(board));

    if (board->stirred || (!board->has_threads && board->jobs_out))
        due_ns = AT_ONCE_NS;
    return due_ns == NEVER_NS ? NEVER_NS : number_max(due_ns, board_now_ns(board));
}

static void *run_thread(void *context) {
    Board *board = context;
    board->notify(board->notify_context); // of the events from before it started
    for (int64_t due_ns = AT_ONCE_NS; mailbox_wait(board->mailbox, due_ns);)
        due_ns = board_work(board);
    return NULL;
}

void board_start_threads(Board *board, void (*notify)(void *context), void *context) {
    board->notify = notify;
    board->notify_context = context;
    board->has_threads = true;
    mailbox_set_closed(board->mailbox, false);
    worker_start_thread(board->keeper, "store");
    worker_start_thread(board->reader, "patterns");
    board->thread = thread_start("board", run_thread, board);
}

void board_stop_threads(Board *board) {
    if (!board->has_threads)
        return;
    mailbox_set_closed(board->mailbox, true);
    pthread_join(board->thread, NULL);
    worker_stop_thread(board->keeper);
    worker_stop_thread(board->reader);
    board->has_threads = false;
    board->notify = NULL;
}

void board_submit(Board *board, Command *command) {
    mailbox_submit(board->mailbox, command);
}

Event *board_take_events(Board *board) {
    return mailbox_take_events(board->mailbox);
}

void board_finish_frame(Board *board) {
    mailbox_finish_frame(board->mailbox);
}

BoardStats board_stats(Board *board) {
    return mailbox_read_stats(board->mailbox);
}
