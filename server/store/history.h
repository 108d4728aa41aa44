// The history of the game in a store: its journal, and the checkpoints that a replay starts from.
//
// Entries are numbered by `seq`, and their generations never fall. A checkpoint is the world after
// every entry up to its `seq`, advanced to its `generation`; later entries are at that generation
// or beyond. The oldest checkpoint is the earliest moment that can be reached.
#pragma once

#include "store/store.h"

typedef struct Entry {
    int64_t seq;
    int64_t generation;
    int64_t time_ms;
    int64_t player;
    const char *kind; // the request that made it
    bool is_edit;     // rather than a change of rule, or the mark of a new game, rewind or revert
    Rect bounds;
    int64_t cells;
    const char *writes; // opaque here
    size_t writes_length;
} Entry;

// What an entry takes of the file, in pages or its share of one, among others of its length.
int64_t entry_size_bytes(const Entry *entry);

void store_add_entry(Store *store, const Entry *entry);

// The entry is only lent. Return false to end the visit.
typedef bool EntryVisitor(void *context, const Entry *entry);
// Visits the entries from `first_seq` to `last_seq` in that order, which may be backwards.
bool store_read_entries(Store *store, int64_t first_seq, int64_t last_seq, EntryVisitor *visit,
                        void *context, Error *error);
// How much of the journal a visitor has seen, so that long readings go in slices. Starts as {0}.
typedef struct JournalSlice {
    size_t entries, bytes;
} JournalSlice;

enum {
    JOURNAL_SLICE_ENTRIES = 2048,
    JOURNAL_SLICE_BYTES = 1 << 20,
};

// Counts the entry, and returns whether there is room for another.
static inline bool journal_slice_add(JournalSlice *slice, const Entry *entry) {
    slice->entries++;
    slice->bytes += entry->writes_length;
    return slice->entries < JOURNAL_SLICE_ENTRIES && slice->bytes < JOURNAL_SLICE_BYTES;
}

// `*generation` is -1 if there is no such entry.
bool store_read_entry_generation(Store *store, int64_t seq, int64_t *generation, Error *error);

// The seq of the player's last edit that has left the journal, or 0. If too many
// players' edits have gone to keep count, it errs on the late side.
bool store_read_forgotten_seq(Store *store, int64_t player, int64_t *seq, Error *error);

typedef struct Checkpoint {
    int64_t id; // rises with time; 0 for none
    int64_t image;
    int64_t seq;
    int64_t generation;
    int64_t time_ms;
    int64_t replay_ns;     // roughly, from the checkpoint before
    int64_t journal_bytes; // since the checkpoint before
} Checkpoint;

// It must be later than all the others. Sets its id.
void store_add_checkpoint(Store *store, Checkpoint *checkpoint);
// The newest that is no later than both.
bool store_find_checkpoint(Store *store, int64_t seq, int64_t generation, Checkpoint *checkpoint,
                           Error *error);

typedef struct History {
    HistoryInfo info;
    int64_t base_seq; // of the oldest checkpoint: only later entries can be replayed
} History;

bool store_read_history(Store *store, History *history, Error *error);

// Whether any later entry changed a cell or the rule. It goes within a transaction.
bool store_has_writes_after(Store *store, int64_t seq);
void store_drop_history(Store *store);
void store_drop_checkpoints_after(Store *store, int64_t id);
void store_drop_entries_after(Store *store, int64_t seq);
void store_drop_edits(Store *store, const int64_t *players, size_t count, int64_t since_seq);
