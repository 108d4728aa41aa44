// Applying edits, and committing them in groups.
#include "board/edit/batch.h"

#include "base/memory.h"
#include "board/committer.h"
#include "board/edit/fairness.h"
#include "board/events.h"
#include "board/history/timeline.h"
#include "board/replies.h"
#include "board/site/quota.h"
#include "store/roster.h"
#include "store/status.h"
#include "system/limits.h"

#include <stdlib.h>

// Past either, a batch is committed without waiting for the end of the turn.
#define MAX_BATCH_BYTES ((int64_t)(1 * MIB))
#define MAX_BATCH_CHUNKS 4096
// A board with a small limit of memory has a small undo log.
#define WORLD_BYTES_PER_UNDO_BYTE 16
#define MIN_UNDO_BYTES (4 * MIB)

// What a command has paid of its sender's budget.
typedef struct Charge {
    const Command *command;
    int64_t cells;
} Charge;

struct Batch {
    const Parts *parts;
    Random random;
    Undo *undo;
    int64_t undo_epoch, undo_generation;
    int64_t commit_ns;

    // The open transaction.
    bool is_open;
    CommandList replies;
    int64_t seq_before;
    int64_t last_player;
    int64_t chunks;
    Backlog backlog;
    Charge *charges;
    size_t charge_count, charge_capacity;
};

Batch *batch_create(const Parts *parts, uint64_t seed) {
    Batch *batch = memory_alloc(sizeof *batch);
    int64_t share =
        (int64_t)(game_world_config(parts->game)->max_memory_bytes / WORLD_BYTES_PER_UNDO_BYTE);
    int64_t undo_bytes = number_min(number_max(share, MIN_UNDO_BYTES), MAX_UNDO_BYTES);
    *batch = (Batch){.parts = parts, .random = {seed}, .undo = undo_create((size_t)undo_bytes)};
    TAILQ_INIT(&batch->replies);
    return batch;
}

void batch_destroy(Batch *batch) {
    undo_destroy(batch->undo);
    free(batch->charges);
    free(batch);
}

static void drop_stale_undo(Batch *batch) {
    const Status *status = game_status(batch->parts->game);
    if (batch->undo_epoch != status->epoch || batch->undo_generation != status->generation)
        undo_clear(batch->undo);
    batch->undo_epoch = status->epoch;
    batch->undo_generation = status->generation;
}

Undo *batch_undo(Batch *batch) {
    drop_stale_undo(batch);
    return batch->undo;
}

uint64_t batch_next_seed(Batch *batch) {
    return random_next(&batch->random);
}

static void open_batch(Batch *batch) {
    if (batch->is_open)
        return;
    batch->is_open = true;
    batch->seq_before = game_seq(batch->parts->game);
    batch->last_player = batch->chunks = 0;
    batch->backlog = (Backlog){0};
    batch->charge_count = 0;
    store_begin(batch->parts->store);
}

// The reason why the board stopped itself goes once it is within its quotas, and a quarter of its
// memory is free again. A margin is needed, since the same cells take a little more or less from
// one run to the next.
static void review_reason(const Parts *parts) {
    Game *game = parts->game;
    size_t roomy_bytes = game_world_config(game)->max_memory_bytes / 4 * 3;
    Error full;
    // Memory is looked at first, since asking a full world to advance has it tidy all of itself.
    if (!game_status(game)->reason[0] || world_memory_bytes(game_world(game)) > roomy_bytes ||
        !quota_may_run(parts->quota, &full) || !game_can_advance(game, &full))
        return;
    Status status = *game_status(game);
    status.reason[0] = '\0';
    game_set_status(game, &status);
    committer_mark_unsynced(parts->committer, false);
    events_send_status(parts->events);
}

static void finish_edits(const Parts *parts, Backlog backlog) {
    timeline_add_backlog(parts->timeline, backlog);
    timeline_note_edit(parts->timeline);
    game_note_edit(parts->game);
    review_reason(parts);
}

static Entry write_entry(const Parts *parts, const Command *command, const Edit *edit) {
    Entry entry = timeline_make_entry(parts->timeline, command);
    entry.is_edit = true;
    entry.bounds = edit->bounds;
    entry.cells = edit->cells;
    entry.writes = edit->writes.data;
    entry.writes_length = edit->writes.length;
    store_add_entry(parts->store, &entry);
    return entry;
}

// An edit too large to take back is stored first and applied afterwards. It cannot be undone, and
// nor can those before it, as there is no record of which of their cells it changed.
static int64_t add_large_edit(Batch *batch, Command *command, const Edit *edit, int64_t charged) {
    const Parts *parts = batch->parts;
    batch_commit(batch);
    store_begin(parts->store);
    Entry entry = write_entry(parts, command, edit);
    store_put_player(parts->store, &command->player, entry.seq);
    Status status = *game_status(parts->game);
    status.population = POPULATION_UNKNOWN;
    store_put_status(parts->store, &status, entry.seq);
    if (!store_commit(parts->store, &command->result.error)) {
        committer_refuse(parts->committer, &command->result.error);
        fairness_refund(parts, command, charged);
        return 0;
    }
    int64_t began_ns = parts_now_ns(parts);
    // It is stored, so it must be applied, even if it takes more than was estimated.
    World *world = game_world(parts->game);
    world_set_memory_limit(world, 0);
    writes_apply(writes_read(&edit->writes), world);
    world_set_memory_limit(world, game_world_config(parts->game)->max_memory_bytes);
    game_set_seq(parts->game, entry.seq);
    undo_clear(batch->undo);
    committer_end_sync(parts->committer, NULL);
    finish_edits(parts, backlog_of_entry(&entry, parts_now_ns(parts) - began_ns));
    return entry_size_bytes(&entry);
}

static void add_charge(Batch *batch, Charge charge) {
    batch->charges = memory_reserve(batch->charges, &batch->charge_capacity,
                                    batch->charge_count + 1, sizeof charge);
    batch->charges[batch->charge_count++] = charge;
}

int64_t batch_add_edit(Batch *batch, Command *command, UndoMove move, Edit *edit, int64_t charged) {
    const Parts *parts = batch->parts;
    if (!edit_is_undoable(edit))
        return add_large_edit(batch, command, edit, charged);
    open_batch(batch);
    if (charged > 0)
        add_charge(batch, (Charge){command, charged});
    int64_t began_ns = parts_now_ns(parts);
    if (!undo_apply(batch_undo(batch), game_world(parts->game), command->player.id, move, edit))
        edit_drop_cells(edit);
    // A replay keeps no undo record, which is about half of the work.
    int64_t replay_ns = (parts_now_ns(parts) - began_ns) / 2;

    Entry entry = write_entry(parts, command, edit);
    game_set_seq(parts->game, entry.seq);
    if (batch->last_player != command->player.id)
        store_put_player(parts->store, &command->player, entry.seq);
    batch->last_player = command->player.id;

    Backlog backlog = backlog_of_entry(&entry, replay_ns);
    batch->backlog.replay_ns += backlog.replay_ns;
    batch->backlog.journal_bytes += backlog.journal_bytes;
    batch->chunks += (int64_t)edit->chunks.count;
    return backlog.journal_bytes;
}

void batch_add_player(Batch *batch, const Player *player) {
    open_batch(batch);
    store_update_player(batch->parts->store, player);
}

bool batch_is_open(const Batch *batch) {
    return batch->is_open;
}

bool batch_is_full(const Batch *batch) {
    return batch->is_open &&
           (batch->backlog.journal_bytes >= MAX_BATCH_BYTES || batch->chunks >= MAX_BATCH_CHUNKS);
}

void batch_reply(Batch *batch, Command *command) {
    if (batch->is_open)
        TAILQ_INSERT_TAIL(&batch->replies, command, link);
    else
        replies_send(batch->parts->replies, command);
}

static void roll_back(Batch *batch, Error *error) {
    Game *game = batch->parts->game;
    if (game_seq(game) != batch->seq_before)
        undo_roll_back(batch->undo, game_world(game));
    game_set_seq(game, batch->seq_before);
    committer_refuse(batch->parts->committer, error);
    for (size_t i = 0; i < batch->charge_count; i++)
        fairness_refund(batch->parts, batch->charges[i].command, batch->charges[i].cells);
    for (Command *each = TAILQ_FIRST(&batch->replies); each; each = TAILQ_NEXT(each, link)) {
        Result *result = &each->result;
        result->seq = number_min(result->seq, batch->seq_before);
        if (request_has(&each->request, IS_EDIT) && result->error.code == ERROR_NONE)
            result->error = *error;
    }
}

void batch_commit(Batch *batch) {
    const Parts *parts = batch->parts;
    drop_stale_undo(batch);
    if (!batch->is_open)
        return;
    batch->is_open = false;
    int64_t began_ns = parts_now_ns(parts);
    Error error;
    if (!committer_try_commit(parts->committer, game_status(parts->game), &error)) {
        roll_back(batch, &error);
    } else if (game_seq(parts->game) != batch->seq_before) {
        undo_settle(batch->undo);
        finish_edits(parts, batch->backlog);
    }
    batch->commit_ns = parts_now_ns(parts) - began_ns;
    for (Command *command; (command = command_list_take(&batch->replies));)
        replies_send(parts->replies, command);
}

int64_t batch_commit_ns(const Batch *batch) {
    return batch->commit_ns;
}
