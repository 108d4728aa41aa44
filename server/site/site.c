// The site's list of boards.
#include "site/site.h"

#include "base/memory.h"
#include "board/board.h"

#include <stdlib.h>

typedef struct OpenBoard {
    Board *board;
    Channel *channel;
    Room *room;
} OpenBoard;

struct Site {
    SiteConfig config;
    ViewUsage view_usage;
    OpenBoard *boards;
    size_t count, capacity;
};

Site *site_create(const SiteConfig *config) {
    Site *site = memory_alloc(sizeof *site);
    site->config = *config;
    return site;
}

void site_destroy(Site *site) {
    if (!site)
        return;
    for (size_t i = 0; i < site->count; i++) {
        room_destroy(site->boards[i].room);
        board_close(site->boards[i].board);
        channel_destroy(site->boards[i].channel);
    }
    free(site->boards);
    free(site);
}

Room *site_open_board(Site *site, BoardConfig config, bool *was_stored, Error *error) {
    const SiteConfig *shared = &site->config;
    config.clock = shared->clock;
    config.log = shared->log;
    config.limiter = shared->limiter;
    Channel *channel = channel_create();
    Board *board = board_open(&config, channel, error);
    if (!board) {
        channel_destroy(channel);
        return NULL;
    }
    *was_stored = board_was_stored(board);
    Room *room = room_create(&(RoomConfig){
        .channel = channel,
        .clock = shared->clock,
        .log = shared->log,
        .limiter = shared->limiter,
        .credentials = shared->credentials,
        .view_usage = &site->view_usage,
        .max_bandwidth = shared->max_bandwidth,
    });
    board_work(board); // which stores the room's first player ids, before anyone is given one

    site->boards =
        memory_reserve(site->boards, &site->capacity, site->count + 1, sizeof *site->boards);
    site->boards[site->count++] = (OpenBoard){board, channel, room};
    return room;
}

void site_start_threads(Site *site, Notify notify) {
    for (size_t i = 0; i < site->count; i++) {
        channel_notify_room(site->boards[i].channel, notify);
        board_start_threads(site->boards[i].board);
    }
}

void site_stop_threads(Site *site) {
    for (size_t i = 0; i < site->count; i++) {
        board_stop_threads(site->boards[i].board);
        channel_notify_room(site->boards[i].channel, (Notify){0});
    }
}

int64_t site_run_boards(Site *site) {
    int64_t due_ns = NEVER_NS;
    for (size_t i = 0; i < site->count; i++)
        due_ns = number_min(due_ns, board_work(site->boards[i].board));
    return due_ns;
}

void site_work(Site *site) {
    for (size_t i = 0; i < site->count; i++)
        room_work(site->boards[i].room);
}

int64_t site_deadline_ns(const Site *site) {
    int64_t due_ns = NEVER_NS;
    for (size_t i = 0; i < site->count; i++)
        due_ns = number_min(due_ns, room_deadline_ns(site->boards[i].room));
    return due_ns;
}

const ViewUsage *site_view_usage(const Site *site) {
    return &site->view_usage;
}
