// Undo: one log of what this generation's edits changed, and each player's two stacks within it.
//
// The log also lets edits be applied before they are committed, and taken back if that fails.
#pragma once

#include "board/edit/edit.h"

typedef struct Undo Undo;

typedef enum UndoMove {
    MOVE_EDIT,
    MOVE_UNDO,
    MOVE_REDO,
} UndoMove;

// Its records take about that much memory at most.
Undo *undo_create(size_t max_bytes);
void undo_destroy(Undo *undo);
void undo_clear(Undo *undo);
// Empties the player's stacks.
void undo_forget(Undo *undo, int64_t player);

// Fills in the edit that undoes or redoes the player's last, but for the cells that others have
// changed since. Returns false if there is none.
bool undo_resolve(Undo *undo, int64_t player, UndoMove move, Edit *edit);

// Applies the edit, whose chunks are merged, and records what it changed. False if nothing.
bool undo_apply(Undo *undo, World *world, int64_t player, UndoMove move, const Edit *edit);
// Makes the edits applied so far final. The oldest may be forgotten.
void undo_settle(Undo *undo);
// Takes back those that are not final, from the world and from the stacks.
void undo_roll_back(Undo *undo, World *world);
