// What a board does for its store unasked: it notes the generation, makes checkpoints, tidies, and
// tries a failed disk again. The keeper does the writing, so that none of it holds up the tick.
#include "base/memory.h"
#include "board/capture.h"
#include "board/parts.h"

#include <inttypes.h>
#include <stdlib.h>

#define NOTE_INTERVAL_NS SECOND_NS
#define RETRY_INTERVAL_NS SECOND_NS
#define TIDY_ROUNDS_PER_RETRY 16
// A checkpoint is due once a restart would replay for this long...
#define MAX_REPLAY_NS SECOND_NS
// ...or for this many times what the last checkpoint cost, if that is longer.
#define REPLAY_PER_CHECKPOINT_COST 12

struct Upkeep {
    Job job;
    // What the job writes.
    Status status;
    int64_t seq;
    bool adds_checkpoint;
    bool may_tidy;
    bool is_tidy;

    Capture *capture;
    Checkpoint checkpoint; // being made, if its seq is not 0; ready to be added, if it has an image
    int64_t checkpoint_cost_ns;
    int64_t next_checkpoint_ns;
    bool wants_tidy;
    int64_t retry_ns; // 0 unless writes are failing
};

Upkeep *upkeep_create(void) {
    Upkeep *upkeep = memory_alloc(sizeof *upkeep);
    upkeep->wants_tidy = true; // a crash may have left something, or the budget may be smaller
    return upkeep;
}

void upkeep_destroy(Upkeep *upkeep) {
    free(upkeep);
}

bool upkeep_is_capturing(const Board *board) {
    return board->upkeep->checkpoint.seq != 0;
}

void upkeep_want_tidy(Board *board) {
    board->upkeep->wants_tidy = true;
}

bool upkeep_is_worth_checkpoint(const Board *board, Backlog backlog) {
    int64_t cost_ns = board->upkeep->checkpoint_cost_ns;
    return backlog.replay_ns >= number_max(MAX_REPLAY_NS, cost_ns * REPLAY_PER_CHECKPOINT_COST) ||
           backlog.journal_bytes >= store_journal_allowance_bytes(board->store);
}

// Tidying would remove the images of a save or a replacement before anything refers to them.
static bool is_left_alone(const Board *board) {
    return !upkeep_is_capturing(board) &&
           (!board->task || board->task->errand->command->request.type == REQUEST_STEP);
}

static void lend_store(Board *board, bool (*run)(Job *job), void (*finish)(Board *, Job *)) {
    board->upkeep->job = (Job){.run = run, .finish = finish, .context = board->upkeep};
    board_lend_store(board, &board->upkeep->job);
}

static void forget_checkpoint(Board *board) {
    board->upkeep->checkpoint = (Checkpoint){0};
    board->upkeep->wants_tidy = true;
    board_stir(board);
}

// Tidying comes first, since what a failed write left behind may be what fills the disk.
static bool retry_store(const Upkeep *upkeep, Store *store, Error *error) {
    bool is_tidy = !upkeep->may_tidy;
    for (int round = 0; round < TIDY_ROUNDS_PER_RETRY && !is_tidy; round++)
        if (!store_tidy(store, &is_tidy, error))
            break;
    return store_probe(store, error);
}

static bool write_note(Job *job) {
    Upkeep *upkeep = job->context;
    if (upkeep->status.storage_error[0] && !retry_store(upkeep, job->store, &job->error))
        return false;
    store_begin(job->store);
    if (upkeep->adds_checkpoint)
        store_add_checkpoint(job->store, &upkeep->checkpoint);
    store_put_status(job->store, &upkeep->status, upkeep->seq);
    return store_commit(job->store, &job->error);
}

static void finish_note(Board *board, Job *job) {
    Upkeep *upkeep = board->upkeep;
    if (job->succeeded && upkeep->adds_checkpoint) {
        board->checkpoint = upkeep->checkpoint;
        board->backlog.replay_ns -= upkeep->checkpoint.replay_ns;
        board->backlog.journal_bytes -= upkeep->checkpoint.journal_bytes;
    }
    if (upkeep->adds_checkpoint)
        forget_checkpoint(board);
    if (job->succeeded)
        board_status_stored(board);
    else
        board->unstored = true;
}

static void begin_note(Board *board) {
    Upkeep *upkeep = board->upkeep;
    board_refresh(board);
    upkeep->status = board->status;
    upkeep->seq = board->seq;
    upkeep->adds_checkpoint = upkeep->checkpoint.image != 0;
    upkeep->may_tidy = upkeep->wants_tidy && is_left_alone(board);
    board->unstored = false;
    board->stored_at_ns = board_now_ns(board);
    lend_store(board, write_note, finish_note);
}

static bool checkpoint_wal(Job *job) {
    return store_checkpoint_wal(job->store, &job->error);
}

static bool tidy(Job *job) {
    Upkeep *upkeep = job->context;
    return store_tidy(job->store, &upkeep->is_tidy, &job->error);
}

static void finish_tidy(Board *board, Job *job) {
    board->upkeep->wants_tidy |= !job->succeeded || !board->upkeep->is_tidy;
    board_reload_history(board);
}

static int64_t continue_capture(Board *board) {
    Upkeep *upkeep = board->upkeep;
    Captured captured;
    Error error;
    Progress progress = capture_work(board, &upkeep->capture, board->closing, &captured, &error);
    if (upkeep->capture)
        return progress_due_ns(progress);

    upkeep->checkpoint_cost_ns = captured.cost_ns;
    upkeep->next_checkpoint_ns =
        board_now_ns(board) + captured.cost_ns * REPLAY_PER_CHECKPOINT_COST;
    upkeep->checkpoint.image = captured.image;
    if (progress == PROGRESS_FAILED)
        forget_checkpoint(board);
    else
        log_write(&board->log, LOG_LEVEL_DEBUG,
                  "checkpoint at generation %" PRId64
                  " took %.1f ms, and held the world for %.1f ms",
                  upkeep->checkpoint.generation, (double)captured.cost_ns / MILLISECOND_NS,
                  (double)captured.held_ns / MILLISECOND_NS);
    return NEVER_NS;
}

static int64_t consider_checkpoint(Board *board) {
    Upkeep *upkeep = board->upkeep;
    if (!is_left_alone(board) || upkeep->wants_tidy || board->status.storage_error[0] ||
        board->closing)
        return NEVER_NS;
    int64_t generation = world_generation(board->world);
    if (!upkeep_is_worth_checkpoint(board, board->backlog) ||
        (board->seq == board->checkpoint.seq && generation == board->checkpoint.generation))
        return NEVER_NS;
    if (board_now_ns(board) < upkeep->next_checkpoint_ns)
        return upkeep->next_checkpoint_ns;
    if (!tick_leaves_room(board))
        return NEVER_NS;
    upkeep->checkpoint = (Checkpoint){
        .seq = board->seq,
        .generation = generation,
        .time_ms = clock_wall_ms(&board->clock),
        .replay_ns = board->backlog.replay_ns,
        .journal_bytes = board->backlog.journal_bytes,
    };
    upkeep->capture = capture_begin(board, board->world);
    return continue_capture(board);
}

static int64_t retry_disk(Board *board) {
    Upkeep *upkeep = board->upkeep;
    int64_t now_ns = board_now_ns(board);
    if (upkeep->retry_ns && now_ns < upkeep->retry_ns)
        return upkeep->retry_ns;
    if (upkeep->retry_ns)
        begin_note(board);
    upkeep->retry_ns = now_ns + RETRY_INTERVAL_NS;
    return upkeep->retry_ns;
}

static int64_t use_store(Board *board) {
    Upkeep *upkeep = board->upkeep;
    int64_t note_ns = board->unstored ? board->stored_at_ns + NOTE_INTERVAL_NS : NEVER_NS;
    if (upkeep->checkpoint.image) {
        begin_note(board);
        return NEVER_NS;
    }
    if (board->closing)
        return NEVER_NS;
    if (board->status.storage_error[0])
        return retry_disk(board);
    upkeep->retry_ns = 0;

    // If a generation takes over a second, a note is always due. WAL checkpoints and tidying
    // then take turns with it.
    bool wal_is_long = store_wal_is_long(board->store);
    bool must_tidy = is_left_alone(board) && upkeep->wants_tidy;
    bool gives_way = upkeep->job.run == write_note && (wal_is_long || must_tidy);
    if (board_now_ns(board) >= note_ns && !gives_way) {
        begin_note(board);
    } else if (wal_is_long) {
        lend_store(board, checkpoint_wal, NULL);
    } else if (must_tidy) {
        upkeep->wants_tidy = false;
        lend_store(board, tidy, finish_tidy);
    }
    return board->store_is_lent ? NEVER_NS : note_ns;
}

int64_t upkeep_work(Board *board) {
    int64_t due_ns = board->upkeep->capture ? continue_capture(board) : consider_checkpoint(board);
    return board->store_is_lent ? due_ns : number_min(due_ns, use_store(board));
}
