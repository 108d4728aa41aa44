// A board: one world with its tick, edits, undo and history, kept in a store.
//
// Commands go in and events come out, from any one other thread. A frame follows each change and
// each pan, but frames come at most every FRAME_INTERVAL_NS, and not until the last is done with.
#pragma once

#include "board/command.h"
#include "system/limiter.h"
#include "system/log.h"

typedef struct Board Board;

typedef struct BoardConfig {
    const char *folder; // exists already; NULL keeps the store in memory, for tests
    Clock clock;
    Log log;
    int threads; // that step the world
    size_t max_memory_bytes;
    size_t max_history_bytes;
    Limiter *limiter; // outlives the board
    uint64_t seed;    // for random fills
    int64_t guests;   // a Role, or ABSENT for as stored

    // How a new board begins. With `fresh`, a stored one is first kept as an automatic save.
    bool fresh;
    const Pattern *pattern; // or NULL
    const Rule *rule;       // or NULL for the pattern's
    bool demo;              // with no pattern or rule: the welcome scene, running
    int64_t interval_ms;
    bool start;
} BoardConfig;

// Who may come in, as it was stored. Players come oldest first.
typedef struct Roster {
    void (*player)(void *context, const Player *player);
    void (*ban)(void *context, const Ban *ban);
    void (*invite)(void *context, const Invite *invite);
    void *context;
} Roster;

// Safe to read from any thread.
typedef struct BoardStats {
    int64_t ticks;
    int64_t tick_ns;     // spent in them, in all
    int64_t late_ns;     // by which they began late, in all
    int64_t max_late_ns; // over the last ten seconds or so
    int64_t busy_ns;     // how long the board's thread has gone without looking at its commands
    size_t world_bytes;
    size_t store_bytes;
} BoardStats;

// Opens the stored board, or begins one. The first event is its status. NULL on failure.
Board *board_open(const BoardConfig *config, Error *error);
// Cancels long work, stores where the board has got to, and drops the commands and events left.
void board_close(Board *board);

// Whether board_open() found a stored board and carried on with it.
bool board_was_stored(const Board *board);
const char *board_kernel(const Board *board);
// Call it before the board runs.
bool board_read_roster(Board *board, const Roster *roster, Error *error);

// Runs the board on threads of its own, which call `notify` when there are new events. They never
// call it after board_stop_threads() has returned. board_close() stops them too.
void board_start_threads(Board *board, void (*notify)(void *context), void *context);
void board_stop_threads(Board *board);

// Or the caller runs it, deterministically and with no thread: does a bounded amount of the work
// that is due, even if the clock stands still, and returns when more is, or NEVER_NS.
int64_t board_work(Board *board);

// Takes the command over, until it comes back in an EVENT_REPLY.
void board_submit(Board *board, Command *command);
// The events so far, oldest first, for the caller to destroy.
Event *board_take_events(Board *board);
// Lets the next frame be made. One that waited to be sent would only grow stale.
void board_finish_frame(Board *board);
BoardStats board_stats(Board *board);
