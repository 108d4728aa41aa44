// A hosted board: one board of the site through its whole life, awake or asleep.
//
// It is awake while it has a room. It wakes for a visit, and sleeps once it has had none for a
// while; the main board never does. A sandbox is awake from the start, stops when the last visit
// ends, and is deleted where another would sleep. Whatever blocks is a chore for another thread,
// one at a time.
//
// Who may come to an archive is for its source to say, so it is itself a visit to that board for as
// long as it is awake.
#pragma once

#include "base/random.h"
#include "room/room.h"

typedef struct Hosted Hosted;
typedef struct BoardConfig BoardConfig;
typedef struct Founding Founding;

// Someone who is at the board, or waits for it to wake. They set the first three fields.
typedef struct Visit {
    Address address;
    // Called once, perhaps at once, with the room or else the error: ERROR_NOT_FOUND if the board
    // has been deleted, ERROR_RATE_LIMITED if it may open later, and else ERROR_STORAGE.
    void (*arrive)(void *context, Room *room, const Error *error);
    void *context;

    Hosted *board;
    bool is_waiting;
    TAILQ_ENTRY(Visit) link;
} Visit;

// The board and its room last until the visit is ended, which may be done at any time.
void hosted_begin_visit(Hosted *self, Visit *visit);
void hosted_end_visit(Visit *visit);
// Call it after any call to its room or a member, which may have brought the deadline forward.
void hosted_review(Hosted *self);

// NULL unless it is awake.
Room *hosted_room(const Hosted *self);

// The rest is for the site.

typedef enum Vacancy {
    VACANCY_NOW,
    VACANCY_SOON,
    VACANCY_NONE,
} Vacancy;

// Is told of each board or sandbox that comes or goes; of a new one, before it can be visited.
typedef struct NameWatcher {
    void (*note)(void *context, const char *name, bool exists);
    void *context;
} NameWatcher;

// What all of a site's stored boards are given, or all its sandboxes. It outlives them, as does
// what it points to.
typedef struct Hosting {
    const char *folder;       // NULL for sandboxes
    RoomConfig room;          // with no channel or host
    const BoardConfig *board; // of those other than the main one
    Random *seeds;            // for those
    struct Blank *blank;
    struct Agenda *agenda;
    struct Executor *chores; // NULL has them done within the board's work
    int64_t idle_ns;
    NameWatcher names; // or {0}

    void *context;
    // As those of Host.
    bool (*admit)(void *context, Hosted *board, Command *command);
    void (*take)(void *context, Hosted *board, Command *command);
    // Whether the card's board can be loaded, with a world of that size.
    Vacancy (*find_vacancy)(void *context, const Card *card, size_t world_bytes);
    // The stored board of that name, which is empty for the main one, or NULL.
    Hosted *(*find)(void *context, const char *name);
    // A chore has ended. If the board has ended too, the callee destroys it.
    void (*changed)(void *context, Hosted *board);
} Hosting;

// It is opened on the caller's thread, and then awaits hosted_start_main(). NULL on failure.
Hosted *hosted_open_main(const Hosting *hosting, const BoardConfig *config, bool *was_stored,
                         Error *error);
void hosted_start_main(Hosted *self);
// One that is stored. Nothing more is known of it until it is read or woken.
Hosted *hosted_find_stored(const Hosting *hosting, const char *name);
// Begins to make one. The founding must last until that has ended.
Hosted *hosted_found(const Hosting *hosting, const char *name, const Founding *founding,
                     Role guests);
void hosted_destroy(Hosted *self);

// Each of these begins something, which is done once the board is no longer busy.
void hosted_read(Hosted *self);
void hosted_delete(Hosted *self);
void hosted_sleep(Hosted *self); // unless someone comes first

// Keeps it from sleeping or ending, without waking it.
void hosted_hold(Hosted *self);
void hosted_release(Hosted *self);

typedef enum HostedState {
    HOSTED_UNREAD,
    HOSTED_NEW, // it is being made
    HOSTED_KNOWN,
    HOSTED_DELETED, // or it could not be made
    HOSTED_ENDED,   // and nothing is left of it
} HostedState;

HostedState hosted_state(const Hosted *self);
bool hosted_is_sandbox(const Hosted *self);
bool hosted_is_busy(const Hosted *self);
// Whether it has its files open, or is about to.
bool hosted_is_loaded(const Hosted *self);
// Whether it has been deleted, or is about to be.
bool hosted_is_doomed(const Hosted *self);
// Since when it has been awake with nobody there, or else NEVER_NS.
int64_t hosted_idle_since_ns(const Hosted *self);
// Why it could not be made or deleted, when that was last tried.
const Error *hosted_failure(const Hosted *self);

// Each lasts until the board's next work.
const BoardInfo *hosted_info(Hosted *self);
const Card *hosted_card(const Hosted *self);
// The board whose archive it is. NULL if it is none, or that is gone or has not been read.
Hosted *hosted_source(const Hosted *self);
// The card that has the address which it counts against.
const Card *hosted_payers_card(const Hosted *self);
// While it is awake.
struct Steward *hosted_steward(Hosted *self);
// Someone has looked at its picture, which keeps it awake if it is running.
void hosted_note_watched(Hosted *self);

// As agenda_work() calls it.
void hosted_work(void *context);
// With no threads: gives the board a turn, and returns when the next is due.
int64_t hosted_run_board(Hosted *self);
