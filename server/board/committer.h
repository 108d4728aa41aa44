// The committer ends the board's transactions, each with the status, and knows how the disk is
// doing and whether the stored status is behind.
#pragma once

#include "board/parts.h"

typedef struct Committer Committer;

Committer *committer_create(const Parts *parts);
void committer_destroy(Committer *committer);

// Each function down to committer_sync_at_close() needs RESOURCE_STORE.

// Ends a transaction by storing `status`, which becomes the game's if that succeeds. The error is
// worded for whoever asked for the change.
bool committer_commit(Committer *committer, const Status *status, Error *error);
// The same for a transaction that stores the change. If it succeeds, makes that and tells the room.
bool committer_commit_access(Committer *committer, const Status *status, AccessChange change,
                             Error *error);
// The same, but it leaves committer_refuse() to a caller who has something to take back first.
bool committer_try_commit(Committer *committer, const Status *status, Error *error);
// Stores the status by itself, makes it the game's and announces it.
bool committer_change_status(Committer *committer, const Status *status, Error *error);
// Stores the game's status as it stands. If that fails, it is overdue until a later write succeeds.
bool committer_sync(Committer *committer);
void committer_sync_at_close(Committer *committer);

// The game's status has moved on. It is due to be stored within a second or so, or at once if
// urgent.
void committer_mark_unsynced(Committer *committer, bool is_urgent);
// NEVER_NS if the stored status is up to date.
int64_t committer_sync_due_ns(const Committer *committer);
bool committer_is_overdue(const Committer *committer);

// For writes that are made elsewhere. `error` is NULL if the write went well.

void committer_note_write(Committer *committer, const Error *error);
// The same for a write of a request's change, whose error it words for the sender.
void committer_refuse(Committer *committer, Error *error);
// These go around a write of the status, as it was at the first.
void committer_begin_sync(Committer *committer);
void committer_end_sync(Committer *committer, const Error *error);
