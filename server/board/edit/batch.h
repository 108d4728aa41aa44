// Group commit: a turn's edits are applied one by one, so that each sees those before it, and are
// then stored with one sync. Nobody sees them before that, and if it fails they are taken back.
#pragma once

#include "base/random.h"
#include "board/edit/undo.h"
#include "board/parts.h"

typedef struct Batch Batch;

// The seed is for random fills.
Batch *batch_create(const Parts *parts, uint64_t seed);
void batch_destroy(Batch *batch);

// The undo log of this generation.
Undo *batch_undo(Batch *batch);
uint64_t batch_next_seed(Batch *batch);

// These two need RESOURCE_STORE, and open a transaction that batch_commit() must end in the same
// turn.

// Applies the edit, and returns what it takes in the journal. If it cannot be stored, the command
// has the error by the time that it is replied to, and its sender has the `charged` cells of their
// budget back.
int64_t batch_add_edit(Batch *batch, Command *command, UndoMove move, Edit *edit, int64_t charged);
void batch_add_player(Batch *batch, const Player *player);

bool batch_is_open(const Batch *batch);
// Whether it is time to commit, before the end of the turn.
bool batch_is_full(const Batch *batch);
// Takes the command over, and replies: after the commit, if a transaction is open.
void batch_reply(Batch *batch, Command *command);
// Commits the open transaction, if there is one, and sends the replies that waited.
void batch_commit(Batch *batch);
// What the last commit took.
int64_t batch_commit_ns(const Batch *batch);
