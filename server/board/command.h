// What passes between the hub and the board: commands one way, events the other.
#pragma once

#include "board/frame.h"
#include "life/shape_world.h"
#include "protocol/request.h"

// The board's answer to a command. It owns what it points to.
typedef struct Reply {
    Error error;        // ERROR_NONE if it was done
    int64_t generation; // at which it was done
    int64_t seq;        // of its own journal entry, or else of the newest
    int64_t frame;      // the first frame that shows the board as of this command, or later

    // Each of these is filled in for the requests named.
    char saved[NAME_SIZE]; // clear, load, rewind, revert, restore
    int64_t created_id;    // invite, lock
    char *warning;         // paste, load: the pattern's, or NULL
    Buffer text;           // export
    Pattern *parsed;       // parse: at most MAX_PARSED_CELLS, advanced, and moved to (0,0)
    Overview *overview;    // overview
    HistoryInfo history;   // history
    SaveInfo *saves;       // saves
    size_t save_count;
    EditInfo *edits; // edits
    size_t edit_count;
    EditorInfo *editors;
    size_t editor_count;
} Reply;

// A request that the hub has allowed, on its way to the board and back with the reply. The board
// takes every request but those that the hub answers alone: auth, hello, drawn, presence, chat,
// summon, players, kick, bans and invites.
typedef struct Command {
    struct Command *next; // for the queue that it is in
    Request request;
    int64_t connection; // never reused; one connection's commands take effect in order
    Role role;
    Player player; // who asks; the board stores them with an edit. Id 0 over plain HTTP.

    View view;      // pan: what to watch from now on. It overtakes other connections' long work.
    Ban *ban;       // ban: to store, in place of any on that player. Owned.
    Invite *invite; // invite: to store, under an id that the board chooses. Owned.

    size_t weight_bytes; // what the hub counts it as holding
    Reply reply;
} Command;

// Zeroed but for the request, which it takes over.
Command *command_create(Request *request);
void command_destroy(Command *command);

// Oldest first. Starts as {0}.
typedef struct CommandList {
    Command *first, *last;
} CommandList;

void command_list_add(CommandList *list, Command *command);
// Destroys the commands.
void command_list_free(CommandList *list);

typedef enum EventKind {
    EVENT_STATUS,   // a setting changed; it comes before the reply to the command that changed it
    EVENT_FRAME,    // may come before or after the replies that name it, but after a pan's
    EVENT_PROGRESS, // of a long command that has an id
    EVENT_REPLY,    // every command gets one, and only once what it changed is on disk
} EventKind;

// Owns what it points to.
typedef struct Event {
    struct Event *next;
    EventKind kind;
    int64_t generation; // the board's, when the event was sent
    int64_t population;
    int64_t seq; // of the newest journal entry

    Status *status;   // EVENT_STATUS
    Frame *frame;     // EVENT_FRAME
    Command *command; // EVENT_REPLY
    struct {          // EVENT_PROGRESS
        int64_t connection;
        char *id;
        int64_t done, total;
    } progress;
} Event;

// Frees this one event.
void event_destroy(Event *event);
