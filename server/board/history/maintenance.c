// Choosing and doing the store's maintenance.
#include "board/history/maintenance.h"

#include "base/memory.h"
#include "board/committer.h"
#include "board/game.h"
#include "board/history/capture.h"
#include "board/history/timeline.h"
#include "board/tick.h"
#include "store/budget.h"
#include "store/status.h"

#include <inttypes.h>
#include <stdlib.h>

#define RETRY_INTERVAL_NS SECOND_NS
#define MAX_WAKING_REPLAY_NS (10 * MILLISECOND_NS)
#define TIDY_ROUNDS_PER_RETRY 16
#define TIDY_NEEDS (RESOURCE_IMAGES | RESOURCE_PAST)

// A write of the status, by itself or with a checkpoint.
typedef struct Sync {
    const Parts *parts;
    Status status;
    int64_t seq;
    Checkpoint *checkpoint; // or NULL
    bool may_tidy;
} Sync;

struct Maintenance {
    const Parts *parts;

    // One of these chores is under way at a time.
    bool has_chore;
    bool last_was_sync;
    Sync sync;
    int64_t retry_ns; // 0 unless writes are failing

    bool is_tidying, is_tidy;

    Capture *capture;
    Checkpoint checkpoint;
    Sync checkpoint_sync;
    int64_t next_checkpoint_ns;
};

Maintenance *maintenance_create(const Parts *parts) {
    Maintenance *self = memory_alloc(sizeof *self);
    self->parts = self->sync.parts = self->checkpoint_sync.parts = parts;
    self->checkpoint_sync.checkpoint = &self->checkpoint;
    self->capture = capture_create(parts);
    return self;
}

void maintenance_destroy(Maintenance *self) {
    capture_destroy(self->capture);
    free(self);
}

static const Error *failure_of(Task *task) {
    return task_error(task)->code ? task_error(task) : NULL;
}

// Syncing

static Next finish_sync(Task *task, void *state) {
    const Sync *sync = state;
    Timeline *timeline = sync->parts->timeline;
    if (sync->checkpoint && !failure_of(task)) {
        Backlog since = timeline_backlog(timeline);
        since.replay_ns -= sync->checkpoint->replay_ns;
        since.journal_bytes -= sync->checkpoint->journal_bytes;
        timeline_set_checkpoint(timeline, sync->checkpoint, since);
    }
    if (sync->may_tidy)
        timeline_read_history(timeline, &(Error){0});
    committer_end_sync(sync->parts->committer, failure_of(task));
    return TASK_DONE;
}

// Tidying comes first, since what a failed write left behind may be what fills the disk.
static bool retry_store(const Sync *sync, Error *error) {
    bool is_tidy = !sync->may_tidy;
    for (int round = 0; round < TIDY_ROUNDS_PER_RETRY && !is_tidy; round++)
        if (!store_tidy(sync->parts->store, &is_tidy, &(Error){0}))
            break;
    return store_probe(sync->parts->store, error);
}

static Next write_sync(Task *task, void *state) {
    Sync *sync = state;
    Store *store = sync->parts->store;
    if (!sync->status.storage_error[0] || retry_store(sync, task_error(task))) {
        store_begin(store);
        if (sync->checkpoint)
            store_add_checkpoint(store, PRESENT_LINE, sync->checkpoint);
        store_put_status(store, &sync->status, sync->seq);
        store_commit(store, task_error(task));
    }
    return NEXT(finish_sync, sync);
}

// It holds the store from here on, so that nothing newer is committed before this status is.
static Next begin_sync(Task *task, void *state) {
    Sync *sync = state;
    const Parts *parts = sync->parts;
    task_hold(task, RESOURCE_STORE);
    game_count(parts->game);
    sync->status = *game_status(parts->game);
    sync->seq = game_seq(parts->game);
    committer_begin_sync(parts->committer);
    return NEXT(write_sync, sync, .on = ON_STORE_WORKER);
}

// Checkpoints

static Next add_checkpoint(Task *task, void *state) {
    (void)task;
    Maintenance *self = state;
    Captured captured = capture_result(self->capture);
    self->checkpoint.image = captured.image;
    log_write(&self->parts->log, LOG_LEVEL_DEBUG,
              "checkpoint at generation %" PRId64 " took %.1f ms, and held the world for %.1f ms",
              self->checkpoint.generation, (double)captured.cost_ns / MILLISECOND_NS,
              (double)captured.held_ns / MILLISECOND_NS);
    return NEXT(begin_sync, &self->checkpoint_sync, .needs = RESOURCE_STORE);
}

static Next begin_checkpoint(Task *task, void *state) {
    Maintenance *self = state;
    self->checkpoint = timeline_make_checkpoint(self->parts->timeline);
    return capture_present(self->capture, task, NEXT(add_checkpoint, self));
}

static void end_checkpoint(void *state) {
    Maintenance *self = state;
    Timeline *timeline = self->parts->timeline;
    int64_t pause_ns =
        timeline_note_checkpoint_cost(timeline, capture_result(self->capture).cost_ns);
    self->next_checkpoint_ns = parts_now_ns(self->parts) + pause_ns;
    timeline_set_wants_tidy(timeline, true);
}

static void start_checkpoint(Maintenance *self) {
    scheduler_start(self->parts->scheduler, NULL, RESOURCE_IMAGES, NEXT(begin_checkpoint, self),
                    end_checkpoint);
}

static int64_t consider_checkpoint(Maintenance *self) {
    const Parts *parts = self->parts;
    const Timeline *timeline = parts->timeline;
    if (!timeline_is_worth_checkpoint(timeline, timeline_backlog(timeline)) ||
        timeline_is_at_checkpoint(timeline) || timeline_wants_tidy(timeline) ||
        game_status(parts->game)->storage_error[0] ||
        !scheduler_is_unwanted(parts->scheduler, RESOURCE_IMAGES))
        return NEVER_NS;
    if (parts_now_ns(parts) < self->next_checkpoint_ns)
        return self->next_checkpoint_ns;
    if (tick_leaves_room(parts->tick))
        start_checkpoint(self);
    return NEVER_NS;
}

void maintenance_checkpoint_at_sleep(Maintenance *self) {
    const Parts *parts = self->parts;
    if (timeline_backlog(parts->timeline).replay_ns < MAX_WAKING_REPLAY_NS ||
        timeline_is_at_checkpoint(parts->timeline) || !game_world(parts->game) ||
        game_status(parts->game)->storage_error[0])
        return;
    start_checkpoint(self);
    while (!scheduler_is_free(parts->scheduler, RESOURCE_IMAGES)) {
        scheduler_collect(parts->scheduler);
        scheduler_work(parts->scheduler);
    }
}

// Chores

static Next finish_write(Task *task, void *state) {
    committer_note_write(((Maintenance *)state)->parts->committer, failure_of(task));
    return TASK_DONE;
}

static Next checkpoint_wal(Task *task, void *state) {
    store_checkpoint_wal(((Maintenance *)state)->parts->store, task_error(task));
    return NEXT(finish_write, state);
}

static Next sync_status(Task *task, void *state) {
    return begin_sync(task, &((Maintenance *)state)->sync);
}

static void end_chore(void *state) {
    ((Maintenance *)state)->has_chore = false;
}

static void start_chore(Maintenance *self, Stage *stage, Thread on, Resources holds) {
    self->has_chore = true;
    self->last_was_sync = stage == sync_status;
    scheduler_start(self->parts->scheduler, NULL, holds,
                    NEXT(stage, self, .on = on, .needs = RESOURCE_STORE), end_chore);
}

static int64_t retry_disk(Maintenance *self, int64_t now_ns) {
    if (now_ns < self->retry_ns)
        return self->retry_ns;
    self->sync.may_tidy = timeline_wants_tidy(self->parts->timeline) &&
                          scheduler_is_unwanted(self->parts->scheduler, TIDY_NEEDS);
    if (self->retry_ns)
        start_chore(self, sync_status, ON_BOARD, self->sync.may_tidy ? TIDY_NEEDS : 0);
    self->retry_ns = now_ns + RETRY_INTERVAL_NS;
    return self->retry_ns;
}

static int64_t consider_chores(Maintenance *self) {
    const Parts *parts = self->parts;
    if (self->has_chore || !scheduler_is_free(parts->scheduler, RESOURCE_STORE))
        return NEVER_NS;
    int64_t now_ns = parts_now_ns(parts);
    if (game_status(parts->game)->storage_error[0])
        return retry_disk(self, now_ns);
    self->retry_ns = 0;
    self->sync.may_tidy = false;

    // If a generation takes over a second, a sync is always due. The WAL then takes turns with it.
    int64_t sync_ns = committer_sync_due_ns(parts->committer);
    bool wal_is_long = store_wal_is_long(parts->store);
    if (now_ns >= sync_ns && !(self->last_was_sync && wal_is_long))
        start_chore(self, sync_status, ON_BOARD, 0);
    else if (wal_is_long)
        start_chore(self, checkpoint_wal, ON_STORE_WORKER, 0);
    return self->has_chore ? NEVER_NS : sync_ns;
}

// Tidying

static Next finish_tidy(Task *task, void *state) {
    Maintenance *self = state;
    if (failure_of(task) || !self->is_tidy)
        timeline_set_wants_tidy(self->parts->timeline, true);
    timeline_read_history(self->parts->timeline, &(Error){0});
    return finish_write(task, self);
}

static Next tidy(Task *task, void *state) {
    Maintenance *self = state;
    store_tidy(self->parts->store, &self->is_tidy, task_error(task));
    return NEXT(finish_tidy, self, .needs = RESOURCE_STORE);
}

static Next begin_tidy(Task *task, void *state) {
    task_hold(task, TIDY_NEEDS);
    timeline_set_wants_tidy(((Maintenance *)state)->parts->timeline, false);
    return NEXT(tidy, state, .on = ON_STORE_WORKER, .needs = RESOURCE_STORE);
}

static void end_tidy(void *state) {
    ((Maintenance *)state)->is_tidying = false;
}

// It waits as a task, so that it gets its turn between any two replays.
static void consider_tidying(Maintenance *self) {
    const Parts *parts = self->parts;
    if (self->is_tidying || !timeline_wants_tidy(parts->timeline) ||
        game_status(parts->game)->storage_error[0])
        return;
    self->is_tidying = true;
    scheduler_start(parts->scheduler, NULL, 0, NEXT(begin_tidy, self, .needs = TIDY_NEEDS),
                    end_tidy);
}

int64_t maintenance_work(Maintenance *self) {
    int64_t due_ns = number_min(consider_checkpoint(self), consider_chores(self));
    consider_tidying(self);
    return due_ns;
}
