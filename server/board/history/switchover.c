// Writing a switchover.
#include "board/history/switchover.h"

#include "store/images.h"
#include "store/status.h"

#include <inttypes.h>
#include <stdio.h>

// If a rewind takes back no writes, stepping forward gives the same cells again. So going back one
// generation at a time must not push out the saves that are the only way to theirs.
static SaveKind kind_of_save(Store *store, const Switchover *switchover) {
    const Route *route = switchover->route;
    bool only_goes_back =
        route && !route->without.count && !store_has_writes_after(store, switchover->last_kept_seq);
    return only_goes_back ? SAVE_EXPENDABLE : SAVE_AUTOMATIC;
}

bool switchover_write(Switchover *switchover, Store *store, Error *error) {
    const Route *route = switchover->route;
    const Entry *mark = &switchover->mark;
    if (switchover->frees_space)
        store_begin_freeing(store);
    else
        store_begin(store);
    if (switchover->old_image) {
        snprintf(switchover->saved, sizeof switchover->saved, "before-%s-%" PRId64, mark->kind,
                 mark->seq);
        store_add_automatic_save(store, switchover->saved, kind_of_save(store, switchover),
                                 switchover->old_image, mark->time_ms);
    }
    if (route) {
        store_drop_checkpoints_after(store, route->from.id);
        store_drop_entries_after(store, switchover->last_kept_seq);
        if (route->without.count)
            store_drop_edits(store, route->without.items, route->without.count, route->since_seq);
    } else {
        store_drop_history(store);
    }
    store_add_entry(store, mark);
    for (size_t i = 0; i < switchover->checkpoint_count; i++)
        store_add_checkpoint(store, &switchover->checkpoints[i]);
    store_put_status(store, &switchover->status, mark->seq);
    return store_commit(store, error);
}
