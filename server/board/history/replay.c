// Replaying: the image piece by piece, and then the journal page by page.
#include "board/history/replay.h"

#include "base/memory.h"
#include "board/edit/writes.h"
#include "store/images.h"
#include "system/limits.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct PendingEntry {
    Entry entry; // what it pointed to has been copied
    char kind[KIND_SIZE];
    size_t offset; // of its writes
} PendingEntry;

struct Replay {
    const Parts *parts;
    Route route;
    World *world;
    int64_t seq;
    Backlog backlog;
    int64_t slice_ns, spent_ns;
    bool is_apart, is_whole, is_full, is_done;

    // The twin omits nothing. It is only for the observer, so it stays behind until an entry needs
    // it, and is the first to give way if memory is short.
    World *twin;
    bool has_diverged;
    int64_t observed_seq;
    EditObserver *observer;
    void *context;

    EditInspector *inspector;
    void *inspector_context;

    Image image;
    int64_t pieces_read;
    Buffer bytes; // a piece, or the writes of the entries below
    PendingEntry *entries;
    size_t entry_count, entry_capacity, entries_applied;
    int64_t seq_read;
};

Route route_to_image(int64_t image, int64_t generation) {
    return (Route){.from = {.image = image, .generation = generation}, .generation = generation};
}

Replay *replay_create(const Parts *parts, const Route *route) {
    Replay *replay = memory_alloc(sizeof *replay);
    *replay = (Replay){.parts = parts,
                       .route = *route,
                       .seq = route->from.seq,
                       .seq_read = route->from.seq,
                       .slice_ns = SLICE_NS};
    return replay;
}

static void drop_twin(Replay *replay) {
    world_destroy(replay->twin);
    replay->twin = NULL;
}

void replay_destroy(Replay *replay) {
    if (!replay)
        return;
    world_destroy(replay->world);
    drop_twin(replay);
    buffer_free(&replay->bytes);
    free(replay->entries);
    free(replay);
}

void replay_observe(Replay *replay, EditObserver *observer, void *context) {
    replay->observer = observer;
    replay->context = context;
}

void replay_keep_apart(Replay *replay) {
    replay->is_apart = true;
}

void replay_set_slice_ns(Replay *replay, int64_t slice_ns) {
    replay->slice_ns = slice_ns;
}

void replay_move_on(Replay *replay, int64_t generation) {
    replay->is_done &= replay->route.generation == generation;
    replay->route.generation = generation;
}

void replay_inspect(Replay *replay, EditInspector *inspector, void *context) {
    replay->inspector = inspector;
    replay->inspector_context = context;
}

void replay_follow_present(Replay *replay) {
    const Game *game = replay->parts->game;
    Route *route = &replay->route;
    replay->is_done &=
        route->last_seq == game_seq(game) && route->generation == game_status(game)->generation;
    route->last_seq = game_seq(game);
    route->generation = game_status(game)->generation;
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

int64_t replay_spent_ns(const Replay *replay) {
    return replay->spent_ns;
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
    return replay->is_whole;
}

void replay_report(const Replay *replay, Task *task) {
    int64_t first = replay->route.from.generation;
    task_report(task, world_generation(replay->world) - first, replay->route.generation - first);
}

static bool damaged(Error *error, const char *what) {
    return error_set(error, ERROR_STORAGE, "the file is damaged: %s", what);
}

// The image

static bool begin_image(Replay *replay, Error *error) {
    const Image *image = &replay->image;
    WorldConfig config = *game_world_config(replay->parts->game);
    if (replay->is_apart)
        config.threads = 1;
    if (!store_read_image(replay->parts->store, replay->route.from.image, &replay->image, error))
        return false;
    if (image->generation != replay->route.from.generation || image->piece_count < 1)
        return damaged(error, "an image does not belong to its checkpoint");
    replay->world = world_create(&config, &image->rule, image->generation);
    if (replay->observer)
        replay->twin = world_create(&config, &image->rule, image->generation);
    return true;
}

// Returns whether they were applied to the world. If not, it is full or `error` is set.
static bool apply(Replay *replay, WriteReader writes, const char *damage, Error *error) {
    ErrorCode code = writes_apply(writes, replay->world);
    replay->is_full = code == ERROR_TOO_LARGE;
    return code == ERROR_STORAGE ? damaged(error, damage) : code == ERROR_NONE;
}

static void apply_to_twin(Replay *replay, WriteReader writes) {
    if (replay->twin && writes_apply(writes, replay->twin) != ERROR_NONE)
        drop_twin(replay);
}

// A tree is one write that runs on through all of an image's pieces.
static bool has_whole_writes(const Replay *replay) {
    return replay->pieces_read == replay->image.piece_count ||
           (replay->bytes.length && replay->bytes.data[0] != WRITE_TREE);
}

static bool read_piece(Replay *replay, Error *error) {
    const char *damage = "an image does not hold what it should";
    if (!has_whole_writes(replay))
        return store_read_piece(replay->parts->store, replay->image.id, replay->pieces_read++,
                                &replay->bytes, error);
    if (!apply(replay, writes_read(&replay->bytes), damage, error))
        return replay->is_full;
    apply_to_twin(replay, writes_read(&replay->bytes));
    buffer_free(&replay->bytes);
    replay->is_whole = replay->pieces_read == replay->image.piece_count;
    return !replay->is_whole || world_population(replay->world) == replay->image.population ||
           damaged(error, damage);
}

// The journal

typedef struct Paging {
    Replay *replay;
    JournalSlice slice;
    int64_t seq_read;
} Paging;

static bool add_to_page(void *context, const Entry *entry) {
    Paging *paging = context;
    Replay *replay = paging->replay;
    replay->entries = memory_reserve(replay->entries, &replay->entry_capacity,
                                     replay->entry_count + 1, sizeof *replay->entries);
    PendingEntry *pending = &replay->entries[replay->entry_count++];
    *pending = (PendingEntry){*entry, .offset = replay->bytes.length};
    snprintf(pending->kind, sizeof pending->kind, "%s", entry->kind);
    buffer_append(&replay->bytes, entry->writes, entry->writes_length);
    if (journal_slice_add(&paging->slice, entry))
        return true;
    paging->seq_read = entry->seq;
    return false;
}

static bool read_page(Replay *replay, Error *error) {
    const Route *route = &replay->route;
    replay->entry_count = replay->entries_applied = 0;
    buffer_truncate(&replay->bytes, 0);
    Paging paging = {.replay = replay, .seq_read = route->last_seq};
    bool read = store_read_entries(replay->parts->store, route->entries, replay->seq_read + 1,
                                   route->last_seq, add_to_page, &paging, error);
    replay->seq_read = paging.seq_read;
    return read;
}

// Returns whether the world got there. At any limit but memory's, `error` is set.
static bool advance(Replay *replay, int64_t generation, Error *error) {
    int64_t left = generation - world_generation(replay->world);
    if (left <= 0)
        return true;
    Advance advanced = pace_advance(replay->world, &replay->parts->clock, left, replay->slice_ns);
    replay->is_full = advanced.end == STEP_MEMORY_FULL;
    return pace_check_counts(advanced.end, error) && advanced.generations == left;
}

// Returns whether the entry need not wait for it.
static bool advance_twin(Replay *replay, const Entry *entry) {
    if (!replay->twin || !(entry->is_edit || entry->writes_length))
        return true;
    int64_t left = entry->generation - world_generation(replay->twin);
    if (left <= 0)
        return true;
    Advance advanced = pace_advance(replay->twin, &replay->parts->clock, left, replay->slice_ns);
    if (advanced.full)
        drop_twin(replay);
    return advanced.full || advanced.generations == left;
}

static void observe(Replay *replay, const Entry *entry) {
    bool is_new_edit = entry->is_edit && entry->seq > replay->observed_seq;
    if (is_new_edit && replay->inspector)
        replay->inspector(replay->inspector_context, entry, replay->world);
    if (is_new_edit && replay->observer && replay->has_diverged)
        replay->observer(replay->context, entry, replay->twin, replay->twin ? replay->world : NULL);
    replay->observed_seq = entry->seq; // it may have to be applied again, with more room
}

// Returns as apply() does.
static bool take_entry(Replay *replay, const Entry *entry, Error *error) {
    const char *damage = "an entry of its journal makes no sense";
    WriteReader writes = {entry->writes, entry->writes_length, false};
    if (entry->generation != world_generation(replay->world))
        return damaged(error, damage);
    if (replay->route.omitted && spans_has(replay->route.omitted, entry->seq)) {
        replay->has_diverged = true;
    } else {
        observe(replay, entry);
        if (!apply(replay, writes, damage, error))
            return false;
        replay->seq = entry->seq;
        replay->backlog.journal_bytes += entry_size_bytes(entry);
    }
    apply_to_twin(replay, writes);
    return true;
}

static bool has_due_entry(const Replay *replay) {
    return replay->entries_applied < replay->entry_count &&
           replay->entries[replay->entries_applied].entry.generation <= replay->route.generation;
}

static void apply_page(Replay *replay, int64_t until_ns, Error *error) {
    do {
        PendingEntry *pending = &replay->entries[replay->entries_applied];
        Entry *entry = &pending->entry;
        entry->kind = pending->kind;
        entry->writes = replay->bytes.data + pending->offset;
        if (!advance(replay, entry->generation, error) || !advance_twin(replay, entry) ||
            !take_entry(replay, entry, error))
            return;
        replay->entries_applied++;
    } while (has_due_entry(replay) && parts_now_ns(replay->parts) < until_ns);
}

static bool needs_page(const Replay *replay) {
    return replay->entries_applied == replay->entry_count &&
           replay->seq_read < replay->route.last_seq;
}

Resources replay_needs(const Replay *replay) {
    bool reads =
        replay->is_whole ? needs_page(replay) : !replay->world || !has_whole_writes(replay);
    return reads ? RESOURCE_STORE : 0;
}

static bool replay_journal(Replay *replay, int64_t until_ns, Error *error) {
    if (needs_page(replay))
        return read_page(replay, error);
    Error failure = {0};
    if (has_due_entry(replay))
        apply_page(replay, until_ns, &failure);
    else
        replay->is_done = advance(replay, replay->route.generation, &failure);
    return failure.code == ERROR_NONE || error_set(error, failure.code, "%s", failure.message);
}

// Memory

size_t replay_memory_room(const Game *game) {
    size_t limit = game_world_config(game)->max_memory_bytes;
    if (!game_world(game))
        return 2 * limit;
    size_t both = limit + limit / 4;
    size_t present = world_memory_bytes(game_world(game));
    return present < both ? both - present : 1;
}

// Returns whether there is room to go on. Hashing fills what it is given, so each world has half
// until one needs more.
static bool share_memory(Replay *replay, size_t room) {
    if (replay->twin &&
        world_memory_bytes(replay->world) + world_memory_bytes(replay->twin) >= room)
        drop_twin(replay);
    if (replay->twin)
        world_set_memory_limit(replay->twin, room / 2 + 1);
    world_set_memory_limit(replay->world, replay->twin ? room / 2 + 1 : room);
    if (world_memory_bytes(replay->world) >= room)
        world_trim(replay->world);
    return world_memory_bytes(replay->world) < room;
}

bool replay_work(Replay *replay, size_t max_memory_bytes, Error *error) {
    if (!replay->world && !begin_image(replay, error))
        return false;
    replay->is_full = !share_memory(replay, max_memory_bytes);
    if (replay->is_full)
        return true;
    int64_t began_ns = parts_now_ns(replay->parts);
    bool is_whole = replay_is_whole(replay);
    bool ok = is_whole ? replay_journal(replay, began_ns + replay->slice_ns, error)
                       : read_piece(replay, error);
    int64_t took_ns = parts_now_ns(replay->parts) - began_ns;
    replay->spent_ns += took_ns;
    replay->backlog.replay_ns += is_whole ? took_ns : 0;
    if (replay->is_full && replay->twin) {
        drop_twin(replay);
        replay->is_full = false;
    }
    return ok;
}

bool replay_work_beside(Replay *replay, Error *error) {
    return replay_work(replay, replay_memory_room(replay->parts->game), error) &&
           (!replay->is_full || game_trim(replay->parts->game) ||
            error_set(error, ERROR_TOO_LARGE,
                      "the past does not fit beside the present within the memory limit (%s)",
                      game_memory_flag(replay->parts->game)));
}
