// Group commit: a turn's edits are applied one by one, so that each sees those before it, and are
// then stored with one sync. Nobody sees them before that, and if it fails they are taken back.
#include "board/parts.h"

// Past either, a batch is committed without waiting for the end of the turn.
#define MAX_BATCH_BYTES ((int64_t)(1 * MIB))
#define MAX_BATCH_CHUNKS 4096

static void open_batch(Board *board) {
    Batch *batch = &board->batch;
    if (batch->is_open)
        return;
    *batch = (Batch){.is_open = true, .seq_before = board->seq, .commit_ns = batch->commit_ns};
    store_begin(board->store);
}

// The reason why the board stopped itself goes once a quarter of its memory is free again. A margin
// is needed, since the same cells take a little more or less from one run to the next.
static void review_reason(Board *board) {
    size_t roomy_bytes = board->world_config.max_memory_bytes / 4 * 3;
    Error full;
    // Memory is looked at first, since asking a full world to advance has it tidy all of itself.
    if (!board->status.reason[0] || world_memory_bytes(board->world) > roomy_bytes ||
        !board_can_advance(board, &full))
        return;
    board->status.reason[0] = '\0';
    board->unstored = true;
    board_announce(board);
}

static void finish_edits(Board *board) {
    board->history.last_edit_seq = board->seq;
    board->history.last_edit_generation = world_generation(board->world);
    board_world_changed(board);
    review_reason(board);
}

static Entry write_entry(Board *board, Command *command, const Edit *edit) {
    Entry entry = board_make_entry(board, command, ++board->seq);
    entry.is_edit = true;
    entry.bounds = edit->bounds;
    entry.cells = edit->cells;
    entry.writes = edit->writes.data;
    entry.writes_length = edit->writes.length;
    store_add_entry(board->store, &entry);
    return entry;
}

// An edit too large to take back is stored first and applied afterwards. It cannot be undone, and
// nor can those before it, as there is no record of which of their cells it changed.
static int64_t add_large_edit(Board *board, Command *command, const Edit *edit) {
    batch_commit(board);
    store_begin(board->store);
    Entry entry = write_entry(board, command, edit);
    store_put_player(board->store, &command->player, entry.seq);
    Status status = board->status;
    status.generation = entry.generation;
    status.population = POPULATION_UNKNOWN;
    store_put_status(board->store, &status, entry.seq);
    if (!store_commit(board->store, &command->reply.error)) {
        board->seq--;
        board_refuse_change(board, &command->reply.error);
        return 0;
    }
    int64_t began_ns = board_now_ns(board);
    writes_apply(writes_read(&edit->writes), board->world);
    board_count_entry(board, &entry, board_now_ns(board) - began_ns);
    undo_clear(board->undo);
    finish_edits(board);
    board_note_write(board, NULL);
    board_status_stored(board);
    return entry_size_bytes(&entry);
}

int64_t batch_add_edit(Board *board, Command *command, UndoMove move, Edit *edit) {
    Batch *batch = &board->batch;
    if (edit->chunks.count > MAX_UNDOABLE_CHUNKS)
        return add_large_edit(board, command, edit);
    open_batch(board);
    int64_t began_ns = board_now_ns(board);
    if (!undo_apply(board->undo, board->world, command->player.id, move, edit))
        edit_drop_cells(edit);
    int64_t applying_ns = board_now_ns(board) - began_ns;

    Entry entry = write_entry(board, command, edit);
    if (batch->last_player != command->player.id)
        store_put_player(board->store, &command->player, entry.seq);
    batch->last_player = command->player.id;
    // A replay keeps no undo record, which is about half of the work.
    board_count_entry(board, &entry, applying_ns / 2);
    batch->bytes += entry_size_bytes(&entry);
    batch->chunks += (int64_t)edit->chunks.count;
    return entry_size_bytes(&entry);
}

void batch_add_player(Board *board, const Player *player) {
    open_batch(board);
    store_update_player(board->store, player);
}

bool batch_is_full(const Board *board) {
    const Batch *batch = &board->batch;
    return batch->is_open && (batch->bytes >= MAX_BATCH_BYTES || batch->chunks >= MAX_BATCH_CHUNKS);
}

// The least role that a request needs tells the edits from the viewers' requests among them.
static void fail_replies(Board *board, const Error *error) {
    for (Command *command = board->batch.replies.first; command; command = command->next) {
        Reply *reply = &command->reply;
        reply->seq = board->seq;
        if (request_role(command->request.type) > ROLE_VIEWER && reply->error.code == ERROR_NONE)
            reply->error = *error;
    }
}

void batch_commit(Board *board) {
    Batch *batch = &board->batch;
    if (!batch->is_open)
        return;
    batch->is_open = false;
    bool has_edits = board->seq != batch->seq_before;
    int64_t began_ns = board_now_ns(board);
    Error error;
    if (!board_commit(board, &board->status, &error)) {
        if (has_edits)
            undo_roll_back(board->undo, board->world);
        board->seq = batch->seq_before;
        board->backlog.journal_bytes -= batch->bytes;
        board_refuse_change(board, &error);
        fail_replies(board, &error);
    } else if (has_edits) {
        undo_settle(board->undo);
        finish_edits(board);
    }
    batch->commit_ns = board_now_ns(board) - began_ns;
    board_send_replies(board, &batch->replies);
}
