// Ending transactions, and the state of the disk.
#include "board/committer.h"

#include "base/memory.h"
#include "board/events.h"
#include "board/site/commons.h"
#include "store/status.h"

#include <stdio.h>
#include <stdlib.h>

struct Committer {
    const Parts *parts;
    bool is_unsynced, is_overdue;
    int64_t next_sync_ns;
};

Committer *committer_create(const Parts *parts) {
    Committer *committer = memory_alloc(sizeof *committer);
    committer->parts = parts;
    return committer;
}

void committer_destroy(Committer *committer) {
    free(committer);
}

void committer_note_write(Committer *committer, const Error *error) {
    const Parts *parts = committer->parts;
    bool was_failing = game_status(parts->game)->storage_error[0];
    if (was_failing == (error != NULL))
        return;
    Status status = *game_status(parts->game);
    snprintf(status.storage_error, sizeof status.storage_error, "%.*s",
             (int)sizeof status.storage_error - 1, error ? error->message : "");
    const char *path = store_path(parts->store);
    if (error)
        log_write(&parts->log, LOG_LEVEL_ERROR, "cannot write to %s: %s; changes are refused", path,
                  error->message);
    else
        log_write(&parts->log, LOG_LEVEL_INFO, "writing to %s works again", path);
    game_set_status(parts->game, &status);
    events_send_status(parts->events);
}

void committer_refuse(Committer *committer, Error *error) {
    committer_note_write(committer, error);
    error_format(error, ERROR_STORAGE, "the change could not be stored: %s", error->message);
}

void committer_begin_sync(Committer *committer) {
    committer->is_unsynced = false;
    committer->next_sync_ns =
        parts_now_ns(committer->parts) + commons_sync_interval_ns(committer->parts->commons);
}

void committer_end_sync(Committer *committer, const Error *error) {
    if (error)
        committer->is_unsynced = true;
    else
        committer->is_overdue = false;
    committer_note_write(committer, error);
}

bool committer_try_commit(Committer *committer, const Status *status, Error *error) {
    const Parts *parts = committer->parts;
    game_count(parts->game);
    Status stored = *status;
    stored.generation = game_status(parts->game)->generation;
    stored.population = game_status(parts->game)->population;
    store_put_status(parts->store, &stored, game_seq(parts->game));
    if (!store_commit(parts->store, error))
        return false;
    game_set_status(parts->game, &stored);
    committer_begin_sync(committer);
    committer_end_sync(committer, NULL);
    return true;
}

bool committer_commit(Committer *committer, const Status *status, Error *error) {
    if (committer_try_commit(committer, status, error))
        return true;
    committer_refuse(committer, error);
    return false;
}

bool committer_commit_access(Committer *committer, const Status *status, AccessChange change,
                             Error *error) {
    if (!committer_commit(committer, status, error))
        return false;
    access_list_apply(committer->parts->access, &change);
    events_send(committer->parts->events,
                (Event){.kind = EVENT_ACCESS, .access = memory_copy(&change, sizeof change)});
    return true;
}

bool committer_change_status(Committer *committer, const Status *status, Error *error) {
    store_begin(committer->parts->store);
    if (!committer_commit(committer, status, error))
        return false;
    events_send_status(committer->parts->events);
    return true;
}

static bool commit_status(Committer *committer, Error *error) {
    store_begin(committer->parts->store);
    return committer_try_commit(committer, game_status(committer->parts->game), error);
}

bool committer_sync(Committer *committer) {
    Error error;
    if (commit_status(committer, &error))
        return true;
    committer->is_overdue = true;
    committer_end_sync(committer, &error);
    return false;
}

void committer_sync_at_close(Committer *committer) {
    const Parts *parts = committer->parts;
    Error error;
    if (committer->is_unsynced && !commit_status(committer, &error))
        log_write(&parts->log, LOG_LEVEL_ERROR, "cannot store the last generations in %s: %s",
                  store_path(parts->store), error.message);
}

void committer_mark_unsynced(Committer *committer, bool is_urgent) {
    committer->is_unsynced = true;
    if (is_urgent)
        committer->next_sync_ns = AT_ONCE_NS;
}

int64_t committer_sync_due_ns(const Committer *committer) {
    return committer->is_unsynced ? committer->next_sync_ns : NEVER_NS;
}

bool committer_is_overdue(const Committer *committer) {
    return committer->is_overdue;
}
