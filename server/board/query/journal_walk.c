// Walking back through the journal.
#include "board/query/journal_walk.h"

static bool visit(void *context, const Entry *entry) {
    JournalWalk *walk = context;
    walk->visit(walk->context, entry);
    if (journal_slice_add(&walk->slice, entry))
        return true;
    walk->newest_seq = entry->seq - 1;
    return false;
}

static Next read_slice(Task *task, void *state) {
    JournalWalk *walk = state;
    int64_t seq = walk->newest_seq;
    walk->newest_seq = -1;
    walk->slice = (JournalSlice){0};
    if (seq >= walk->oldest_seq &&
        !store_read_entries(walk->parts->store, &walk->line.entries, seq, walk->oldest_seq, visit,
                            walk, task_error(task)))
        return task_failed(task);
    return walk->newest_seq < 0 ? walk->then : NEXT(read_slice, walk, .needs = RESOURCE_STORE);
}

static Next read_line(Task *task, void *state) {
    JournalWalk *walk = state;
    walk->oldest_seq = number_max(walk->oldest_seq, 1);
    return store_read_line(walk->parts->store, PRESENT_LINE, &walk->line, task_error(task))
               ? read_slice(task, walk)
               : task_failed(task);
}

Next journal_walk(JournalWalk *walk) {
    return NEXT(read_line, walk, .needs = RESOURCE_STORE);
}
