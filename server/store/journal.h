// The journal: every edit, change of rule and replacement of the present, on every line.
#pragma once

#include "base/spans.h"
#include "store/store.h"

typedef struct Entry {
    int64_t seq;
    int64_t generation;
    int64_t time_ms;
    int64_t player;
    const char *kind; // the request that made it
    bool is_edit;     // rather than a change of rule, or the mark of a change to the line
    Rect bounds;
    int64_t cells;
    const char *writes; // opaque here
    size_t writes_length;
} Entry;

// What an entry takes of the file, in pages or its share of one, among others of its length.
int64_t entry_size_bytes(const Entry *entry);
// All but its player's name and colour.
EditInfo entry_describe(const Entry *entry);

void store_add_entry(Store *store, const Entry *entry);

// The entry is only lent. Return false to end the visit.
typedef bool EntryVisitor(void *context, const Entry *entry);
// Visits those entries from `first_seq` to `last_seq` that are among `seqs`, in that order, which
// may be backwards.
bool store_read_entries(Store *store, const Spans *seqs, int64_t first_seq, int64_t last_seq,
                        EntryVisitor *visit, void *context, Error *error);
// The first that such a visit would come to, without its kind or writes. Its seq is 0 if there is
// none.
bool store_find_entry(Store *store, const Spans *seqs, int64_t first_seq, int64_t last_seq,
                      Entry *entry, Error *error);

// How much of the journal a visitor has seen, so that long readings go in slices. Starts as {0}.
typedef struct JournalSlice {
    size_t entries, bytes;
} JournalSlice;

enum {
    JOURNAL_SLICE_ENTRIES = 1024,
    JOURNAL_SLICE_BYTES = 1 << 20,
};

// Counts the entry, and returns whether there is room for another.
static inline bool journal_slice_add(JournalSlice *slice, const Entry *entry) {
    slice->entries++;
    slice->bytes += entry->writes_length;
    return slice->entries < JOURNAL_SLICE_ENTRIES && slice->bytes < JOURNAL_SLICE_BYTES;
}

// Visits just who made each edit among `seqs`, from `first_seq` on. It skips the checksums, so that
// a damaged game can still be counted as it is set aside.
typedef bool AuthorVisitor(void *context, int64_t seq, int64_t player);
bool store_read_authors(Store *store, const Spans *seqs, int64_t first_seq, AuthorVisitor *visit,
                        void *context, Error *error);

// The seq of the player's last edit that has left the journal, or 0. If too many
// players' edits have gone to keep count, it errs on the late side.
bool store_read_forgotten_seq(Store *store, int64_t player, int64_t *seq, Error *error);
