// A board: one world with its tick, edits, undo and history, kept in a store.
//
// It takes commands from its channel and sends events back. A frame follows each change and each
// pan, but frames come at most every FRAME_INTERVAL_NS, and not until the last is finished.
#pragma once

#include "board/config.h"
#include "channel/channel.h"

typedef struct Board Board;

// Opens the stored board, or begins one. The first two events are its roster and its status. The
// channel outlives it. NULL on failure.
Board *board_open(const BoardConfig *config, Channel *channel, Error *error);
// Cancels long work, stores where the board has got to, and drops the commands that are left.
void board_close(Board *board);

// The same for one that has been deleted. It touches no file by its path.
void board_discard(Board *board);

// Whether board_open() found a stored board and carried on with it.
bool board_was_stored(const Board *board);

// Runs the board on the executors of its config, until they are stopped or it is closed.
void board_start_threads(Board *board);
void board_stop_threads(Board *board);

// Or the caller runs it, deterministically and with no thread: does a bounded amount of the work
// that is due, even if the clock stands still, and returns when more is, or NEVER_NS.
int64_t board_work(Board *board);
// For such a caller to look at. NULL while its memory is needed for the next.
World *board_world(const Board *board);
