// The one transaction in which a store's present is replaced by another. A crash before it leaves
// only images that nothing refers to.
#include "board/switchover.h"

#include "board/parts.h"

#include <inttypes.h>
#include <stdio.h>

void switchover_add_checkpoint(Board *board, Switchover *switchover, World *world, int64_t seq,
                               int64_t image, Backlog backlog) {
    switchover->checkpoints[switchover->checkpoint_count++] = (Checkpoint){
        .image = image,
        .seq = seq,
        .generation = world_generation(world),
        .time_ms = clock_wall_ms(&board->clock),
        .replay_ns = backlog.replay_ns,
        .journal_bytes = backlog.journal_bytes,
    };
}

// If a rewind takes back no writes, stepping forward gives the same cells again. So going back one
// generation at a time must not push out the saves that are the only way to theirs.
static SaveKind kind_of_save(Store *store, const Switchover *switchover) {
    const Route *route = switchover->route;
    bool only_goes_back =
        route && !route->without.count && !store_has_writes_after(store, switchover->last_kept_seq);
    return only_goes_back ? SAVE_EXPENDABLE : SAVE_AUTOMATIC;
}

static bool write_all(Job *job) {
    Switchover *switchover = job->context;
    Store *store = job->store;
    const Route *route = switchover->route;
    if (switchover->frees_space)
        store_begin_freeing(store);
    else
        store_begin(store);
    if (switchover->old_image)
        store_add_automatic_save(store, switchover->saved, kind_of_save(store, switchover),
                                 switchover->old_image, switchover->mark.time_ms);
    if (route) {
        store_drop_checkpoints_after(store, route->from.id);
        store_drop_entries_after(store, switchover->last_kept_seq);
        if (route->without.count)
            store_drop_edits(store, route->without.items, route->without.count, route->since_seq);
    } else {
        store_drop_history(store);
    }
    store_add_entry(store, &switchover->mark);
    for (size_t i = 0; i < switchover->checkpoint_count; i++)
        store_add_checkpoint(store, &switchover->checkpoints[i]);
    store_put_status(store, &switchover->status, switchover->mark.seq);
    return store_commit(store, &job->error);
}

void switchover_begin(Board *board, Switchover *switchover, const Command *command, World *world,
                      bool running, void (*finish)(Board *board, Job *job)) {
    switchover->mark = board_make_entry(board, command, board->seq + 1);
    switchover->mark.generation = world_generation(world);
    if (switchover->old_image)
        snprintf(switchover->saved, sizeof switchover->saved, "before-%s-%" PRId64,
                 switchover->mark.kind, switchover->mark.seq);

    Status *status = &switchover->status;
    *status = board->status;
    status->running = running;
    status->generation = world_generation(world);
    status->population = world_population(world);
    status->rule = *world_rule(world);
    status->epoch++;
    status->reason[0] = status->storage_error[0] = '\0';

    switchover->job = (Job){.run = write_all, .finish = finish, .context = switchover};
    board_lend_store(board, &switchover->job);
}

void switchover_apply(Board *board, const Switchover *switchover, World *world) {
    board_set_world(board, world);
    board->status = switchover->status;
    board->seq = switchover->mark.seq;
    board->checkpoint = switchover->checkpoints[switchover->checkpoint_count - 1];
    board->backlog = (Backlog){0};
    board->unstored = false;
    undo_clear(board->undo);
    board_reload_history(board);
    tick_restart(board);
    board_status_stored(board);
    board_announce(board);
}
