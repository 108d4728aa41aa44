// Replaying: the image piece by piece, and then the journal page by page.
#include "board/history/replay.h"

#include "base/memory.h"
#include "board/edit/writes.h"
#include "board/game.h"
#include "store/images.h"
#include "system/limits.h"

#include <stdlib.h>

typedef struct PendingEntry {
    int64_t seq, generation;
    size_t offset, length; // of its writes
} PendingEntry;

struct Replay {
    const Parts *parts;
    Route route;
    World *world;
    int64_t seq;
    Backlog backlog;
    bool is_full, is_done;

    Image image;
    int64_t pieces_read;
    Pace pace;
    Buffer bytes; // a piece, or the writes of the entries below
    PendingEntry *entries;
    size_t entry_count, entries_applied;
    int64_t seq_read;
};

Route route_to_image(int64_t image, int64_t generation) {
    return (Route){.from = {.image = image, .generation = generation}, .generation = generation};
}

static int compare_ids(const void *left, const void *right) {
    return number_compare(*(const int64_t *)left, *(const int64_t *)right);
}

void route_leave_out(Route *route, IdList players, int64_t since_seq) {
    if (players.count)
        qsort(players.items, players.count, sizeof(int64_t), compare_ids);
    route->without = players;
    route->since_seq = since_seq;
}

bool route_leaves_out(const Route *route, const Entry *entry) {
    return route->without.count && entry->is_edit && entry->seq >= route->since_seq &&
           bsearch(&entry->player, route->without.items, route->without.count, sizeof(int64_t),
                   compare_ids);
}

Replay *replay_create(const Parts *parts, const Route *route) {
    Replay *replay = memory_alloc(sizeof *replay);
    *replay = (Replay){
        .parts = parts, .route = *route, .seq = route->from.seq, .seq_read = route->from.seq};
    return replay;
}

void replay_destroy(Replay *replay) {
    if (!replay)
        return;
    world_destroy(replay->world);
    buffer_free(&replay->bytes);
    free(replay->entries);
    free(replay);
}

World *replay_world(const Replay *replay) {
    return replay->world;
}

World *replay_take_world(Replay *replay) {
    World *world = replay->world;
    replay->world = NULL;
    return world;
}

int64_t replay_seq(const Replay *replay) {
    return replay->seq;
}

Backlog replay_backlog(const Replay *replay) {
    return replay->backlog;
}

Backlog replay_take_backlog(Replay *replay) {
    Backlog backlog = replay->backlog;
    replay->backlog = (Backlog){0};
    return backlog;
}

bool replay_is_full(const Replay *replay) {
    return replay->is_full;
}

bool replay_is_done(const Replay *replay) {
    return replay->is_done;
}

bool replay_is_whole(const Replay *replay) {
    return replay->world && replay->pieces_read == replay->image.piece_count;
}

static bool damaged(Error *error, const char *what) {
    return error_set(error, ERROR_STORAGE, "the file is damaged: %s", what);
}

static bool read_piece(Replay *replay, Error *error) {
    const Image *image = &replay->image;
    if (!replay->world) {
        if (!store_read_image(replay->parts->store, replay->route.from.image, &replay->image,
                              error))
            return false;
        if (image->generation != replay->route.from.generation || image->piece_count < 1)
            return damaged(error, "an image does not belong to its checkpoint");
        replay->world =
            world_create(game_world_config(replay->parts->game), &image->rule, image->generation);
    }
    if (!store_read_piece(replay->parts->store, image->id, replay->pieces_read++, &replay->bytes,
                          error))
        return false;
    if (!writes_apply(writes_read(&replay->bytes), replay->world) ||
        (replay_is_whole(replay) && world_population(replay->world) != image->population))
        return damaged(error, "an image does not hold what it should");
    return true;
}

typedef struct Paging {
    Replay *replay;
    JournalSlice slice;
    int64_t seq_read;
} Paging;

static bool add_to_page(void *context, const Entry *entry) {
    Paging *paging = context;
    Replay *replay = paging->replay;
    if (entry->generation > replay->route.generation)
        return false;
    if (!route_leaves_out(&replay->route, entry)) {
        replay->entries[replay->entry_count++] = (PendingEntry){
            entry->seq, entry->generation, replay->bytes.length, entry->writes_length};
        buffer_append(&replay->bytes, entry->writes, entry->writes_length);
    }
    if (journal_slice_add(&paging->slice, entry))
        return true;
    paging->seq_read = entry->seq;
    return false;
}

static bool read_page(Replay *replay, Error *error) {
    if (!replay->entries)
        replay->entries = memory_alloc(JOURNAL_SLICE_ENTRIES * sizeof *replay->entries);
    replay->entry_count = replay->entries_applied = 0;
    buffer_truncate(&replay->bytes, 0);
    Paging paging = {.replay = replay, .seq_read = replay->route.last_seq};
    bool read = store_read_entries(replay->parts->store, replay->seq_read + 1,
                                   replay->route.last_seq, add_to_page, &paging, error);
    replay->seq_read = paging.seq_read;
    return read;
}

// Returns whether it got there.
static bool advance_to(Replay *replay, int64_t generation) {
    int64_t left = generation - world_generation(replay->world);
    if (left <= 0)
        return true;
    Advance advance = pace_advance(&replay->pace, replay->world, &replay->parts->clock, left);
    replay->is_full = advance.full;
    return advance.generations == left;
}

static bool apply_page(Replay *replay, int64_t until_ns, Error *error) {
    do {
        const PendingEntry *entry = &replay->entries[replay->entries_applied];
        if (!advance_to(replay, entry->generation))
            return true;
        WriteReader writes = {replay->bytes.data + entry->offset, entry->length, false};
        if (entry->generation != world_generation(replay->world) ||
            !writes_apply(writes, replay->world))
            return damaged(error, "an entry of its journal makes no sense");
        replay->pace = (Pace){0};
        replay->seq = entry->seq;
        replay->backlog.journal_bytes += entry_size_bytes(&(Entry){.writes_length = entry->length});
    } while (++replay->entries_applied < replay->entry_count &&
             parts_now_ns(replay->parts) < until_ns);
    return true;
}

static bool needs_page(const Replay *replay) {
    return replay->entries_applied == replay->entry_count &&
           replay->seq_read < replay->route.last_seq;
}

Resources replay_needs(const Replay *replay) {
    return !replay_is_whole(replay) || needs_page(replay) ? RESOURCE_STORE : 0;
}

static bool replay_journal(Replay *replay, int64_t until_ns, Error *error) {
    if (needs_page(replay))
        return read_page(replay, error);
    if (replay->entries_applied < replay->entry_count)
        return apply_page(replay, until_ns, error);
    replay->is_done = advance_to(replay, replay->route.generation);
    return true;
}

bool replay_work(Replay *replay, size_t max_memory_bytes, Error *error) {
    replay->is_full = replay->world && world_memory_bytes(replay->world) >= max_memory_bytes;
    if (replay->is_full)
        return true;
    if (!replay_is_whole(replay))
        return read_piece(replay, error);
    int64_t began_ns = parts_now_ns(replay->parts);
    world_set_memory_limit(replay->world, max_memory_bytes);
    bool ok = replay_journal(replay, began_ns + SLICE_NS, error);
    replay->backlog.replay_ns += parts_now_ns(replay->parts) - began_ns;
    return ok;
}
