// The inside of a board, and what all of its parts do to it.
//
// The board's thread works in turns. In each, every part does a slice of what is due and says when
// it next wants one; see board_work(). Between turns these hold:
//
// - The world is the newest checkpoint with the journal replayed on it, and then advanced.
// - One thread has the store. While it is lent to a worker, changes wait and the tick goes on.
// - There is at most one task, and changes wait for it.
// - While the world is being copied, nothing changes it.
#pragma once

#include "board/billing.h"
#include "board/edit.h"
#include "board/pace.h"
#include "board/publisher.h"
#include "board/undo.h"
#include "board/worker.h"
#include "store/budget.h"
#include "store/history.h"
#include "store/roster.h"
#include "store/status.h"
#include "system/limits.h"

#include "base/map.h"
#include "base/random.h"

// Stored in place of the population when a change is stored before it is made.
#define POPULATION_UNKNOWN (-1)

// A time that has always come.
#define AT_ONCE_NS 0

// A command, with what the board knows of it, from its arrival to its reply.
typedef struct Errand {
    struct Errand *next;
    Command *command; // NULL once it is replied to
    int64_t number;   // in order of arrival
    bool under_way;
    bool is_bulky; // its pattern must be parsed on another thread
    bool parsed;
    Pattern pattern; // load, once parsed
    Edit edit;       // paste, once parsed
} Errand;

// A command that takes many turns, and keeps other changes waiting.
typedef struct Task {
    Errand *errand;
    int64_t (*work)(Board *board, struct Task *task); // returns when it next wants a turn
    bool lets_tick;                                   // the board runs on meanwhile
    bool is_switching; // the world may be swapped for another at any moment
    bool is_long;      // by now, so that requests may pass it
    int64_t began_ns;
    int64_t slices;
    int64_t reported_ns;
} Task;

// The errands, and how far dispatch.c has looked along them.
typedef struct Queue {
    Errand *first;
    Errand **end;
    Errand **unseen;
    Map lanes;            // connection -> what its earlier errands keep waiting
    bool has_seen_change; // that is still waiting
    bool look_again;
    int64_t arrivals;
    int64_t last_stop; // the number of the latest `stop` to arrive
} Queue;

// Edits that are applied, and in an open transaction, with the replies that wait for its commit.
typedef struct Batch {
    bool is_open;
    CommandList replies;
    int64_t seq_before;
    int64_t last_player;
    int64_t bytes;
    int64_t chunks;
    int64_t commit_ns; // what the last commit took
} Batch;

typedef struct Tick {
    int64_t due_ns;
    int64_t generations_left; // of the tick in hand
    bool has_just_stepped;    // in this turn
    bool overruns;            // there is no time to spare between ticks
} Tick;

// The time that one part of the frames takes, and so how soon it may come again.
typedef struct FrameBudget {
    Bucket spent;
    int64_t cost_ns; // last time
    int64_t due_ns;
} FrameBudget;

typedef struct Publishing {
    Publisher *publisher;
    bool wanted;
    bool far_is_behind;      // the last frame left the zoomed-out views out
    int64_t wanted_since_ns; // and due, but waiting for the tick; else 0
    FrameBudget near, far;
    int64_t generation;   // of the last frame
    bool has_new_view;    // since then
    int64_t world_number; // rises whenever the world is swapped
} Publishing;

// What a restart would have to replay.
typedef struct Backlog {
    int64_t replay_ns;
    int64_t journal_bytes;
} Backlog;

typedef struct Upkeep Upkeep;
typedef struct Export Export;
typedef struct Inquiry Inquiry;
typedef struct OverviewCache OverviewCache;

struct Board {
    Clock clock;
    Log log;
    WorldConfig world_config;
    const char *kernel;
    bool was_stored;

    Mailbox *mailbox;
    Worker *keeper; // writes to the store at length
    Worker *reader; // reads and writes patterns
    int jobs_out, parses_out;
    bool has_threads;
    pthread_t thread;
    void (*notify)(void *context);
    void *notify_context;
    bool closing;
    bool stirred; // something that a part waits for has happened since its slice

    World *world; // NULL while a task needs its memory for another
    int world_holds;
    Pace pace;
    Status status; // its generation and population are as of board_refresh()
    int64_t seq;

    Store *store;
    bool store_is_lent;
    bool unstored; // the status has changed since it was last written
    int64_t stored_at_ns;
    CommandList owed;      // stops and steps that are done, but not yet on disk
    Checkpoint checkpoint; // the newest
    Backlog backlog;
    HistoryInfo history;

    Queue queue;
    Batch batch;
    Task *task;
    Tick tick;
    Publishing publishing;
    Undo *undo;
    Billing *billing;
    Random random;
    Upkeep *upkeep;
    Export *exporting;
    Inquiry *inquiry;
    OverviewCache *overview;
};

static inline int64_t board_now_ns(const Board *board) {
    return clock_now_ns(&board->clock);
}

static inline Error *errand_error(Errand *errand) {
    return &errand->command->reply.error;
}

// Has every part look again at what it waits for.
void board_stir(Board *board);

// The world.

// Brings the status's generation and population up to date.
void board_refresh(Board *board);
// Whether the tick or a task is carrying the world forward.
bool board_is_stepping(const Board *board);
// Advances by a slice. If it reaches a limit, it stops the board and says why.
Advance board_advance(Board *board, int64_t generations);
// Fails, and says why, if the world is at its limit of memory or generations.
bool board_can_advance(Board *board, Error *error);
// After any change but a step.
void board_world_changed(Board *board);
// Destroys the old one. `world` may be NULL.
void board_set_world(Board *board, World *world);
void board_hold_world(Board *board);
void board_release_world(Board *board);

// The store.

// Ends a transaction by storing `status`, which becomes the board's if that succeeds.
bool board_commit(Board *board, const Status *status, Error *error);
// The same for a request's change, which it refuses if that fails.
bool board_commit_change(Board *board, const Status *status, Error *error);
// Takes note of a failed write, and words its error for whoever asked for the change.
void board_refuse_change(Board *board, Error *error);
// Stores the status as it stands. If that fails, upkeep tries again.
bool board_store_status(Board *board);
// Takes note that the status is on disk, as it was when the store was last lent or used.
void board_status_stored(Board *board);
// Takes note of how a write went; `error` is NULL if it went well.
void board_note_write(Board *board, const Error *error);
// An entry for a command, at the world's generation. The caller adds what it wrote.
Entry board_make_entry(Board *board, const Command *command, int64_t seq);
void board_count_entry(Board *board, const Entry *entry, int64_t applying_ns);
// Leaves what `history` answers as it was, if that cannot be read.
void board_reload_history(Board *board);

// Jobs.

void board_give_job(Board *board, Worker *worker, Job *job);
// Gives the job to the keeper, with the store. How it goes is taken as how writes are going.
void board_lend_store(Board *board, Job *job);
void board_finish_jobs(Board *board, Job *jobs);

// Events.

// Takes the event's contents over.
void board_post(Board *board, Event event);
void board_announce(Board *board);
// Sends the errand's reply, or has it follow the commit of the open batch.
void board_reply(Board *board, Errand *errand);
// For a change that cannot be refused or taken back: keeps the ack until the status is on disk.
void board_reply_once_stored(Board *board, Errand *errand);
// Sends the commands' replies, and empties the list.
void board_send_replies(Board *board, CommandList *commands);
