// A command: a request on its way from a room to its board, and back with the result.
#pragma once

#include "channel/credential.h"
#include "protocol/request.h"
#include "protocol/result.h"
#include "system/log.h"

#include <stdatomic.h>
#include <sys/queue.h>

// How far the board has got with a command.
typedef enum Outcome {
    OUTCOME_WAITING,  // it has not begun, or must wait for a task to end
    OUTCOME_AGAIN,    // it has got further, and is to be handled again
    OUTCOME_RUNNING,  // a task has it
    OUTCOME_DONE,     // the result is filled in, with or without an error
    OUTCOME_UNSYNCED, // done for good, but the ack must wait until the status is on disk
} Outcome;

// How a new board begins. It owns what it points to.
typedef struct Seed {
    Rule rule;
    int64_t generation;
    Pattern *pattern; // its cells, or NULL
    Buffer writes;    // or those of a copy, in the form of the store
    // For an archive.
    SeasonInfo season;
    Rect home;
} Seed;

// Owns what it points to, and refers to nothing of the room's or the board's.
typedef struct Command {
    TAILQ_ENTRY(Command) link;
    Request request;
    int64_t connection; // never reused; one connection's commands take effect in order
    Role role;
    Role main_role; // that they have on the main board, as far as this connection shows
    Credential credential;
    Player player; // who asks; id 0 over plain HTTP

    Player *subject; // ban: the player, as the room knows them
    ChatLine *line;  // chat
    View view;       // pan: what to watch from now on

    // The room's notes, which the board leaves alone.
    int64_t pan_serial;  // 0 unless the room itself sends it, to have a view watched
    size_t weight_bytes; // the memory that it takes while it waits
    bool is_barrier;     // requests that follow moderation wait for its result

    // The board's notes.
    Outcome outcome;
    bool is_interrupted;      // a `stop` has come since
    bool is_preempted;        // by a later request of another connection, or by a `withdraw`
    atomic_bool is_abandoned; // by its sender, who has gone; a worker may look
    bool is_bulky;            // its pattern has been found too large to read on the board's thread
    Pattern *pattern;         // the request's, once it has been read
    Seed *seed;               // for the site to make a board from

    Result result;
    int64_t frame; // the first that shows the board as of this command, or later
} Command;

typedef TAILQ_HEAD(CommandList, Command) CommandList;

// Zeroed but for the request, which it takes over.
Command *command_create(Request *request);
// Takes NULL too.
void command_destroy(Command *command);
// Removes and returns the first, or NULL.
Command *command_list_take(CommandList *list);
// Destroys the commands.
void command_list_free(CommandList *list);

// Whether its sender is in charge of the board, so that no lock or ban of the board's binds them.
static inline bool command_manages_board(const Command *command) {
    return command->role >= ROLE_OWNER;
}

// Whether its sender edits only because anyone may.
static inline bool command_is_guest(const Command *command) {
    return !command_manages_board(command) && command->credential.role < ROLE_EDITOR;
}

// Sets the result's error, and has the value OUTCOME_DONE.
#define command_refuse(command, ...)                                                               \
    (error_format(&(command)->result.error, __VA_ARGS__), OUTCOME_DONE)

// Logs who did it and from where, if its request is LOGGED. The line never holds a token.
void command_log(const Command *command, const Log *log);
