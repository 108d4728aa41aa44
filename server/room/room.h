// A room: who is at one board, what they may do, and what each is shown.
//
// It knows its board only by a channel, and its connections only by their Peer. All calls come from
// one thread.
#pragma once

#include "base/map.h"
#include "room/member.h"

typedef struct Room Room;

// What it points to outlives the room, and all but the channel is shared with other rooms.
typedef struct RoomConfig {
    Channel *channel;
    Clock clock;
    Log log;
    Limiter *limiter;
    Credentials *credentials;
    Host host;
    bool is_main;
    ViewUsage *view_usage;
    size_t max_bandwidth; // bytes a second; 0 for no limit
} RoomConfig;

// The board's roster and first status must be waiting in the channel.
Room *room_create(const RoomConfig *config);
// Every member has left by now.
void room_destroy(Room *room);

// The member is sent nothing until member_greet().
Member *room_join(Room *room, Address address, const Peer *peer, void *connection);
void room_leave(Member *member);

// Takes the board's events and does what is due. Call it when the channel notifies, and once the
// deadline has come. Any call to a room or a member may bring that forward.
void room_work(Room *room);
int64_t room_deadline_ns(const Room *room);

// For the host.

// Takes back a command that the host was given, and answers it if its sender is still there.
void room_answer(Room *room, Command *command);
// Sends the text to those who may view, and who have at least that role or a key in the map.
void room_broadcast(Room *room, SharedText *text, Role least, const Map *keys);
// Gives the board a command of the host's own.
void room_submit(Room *room, Command *command);
// Has an archive's room, which is still empty, go by the guests' role, the invites and the bans of
// its source's from now on. That must outlast it.
void room_follow(Room *room, Room *source);
// Stops the board, and cuts its long requests short.
void room_stop_board(Room *room);
void room_close_all(Room *room, CloseCode code, const char *reason);

// Plain HTTP.

// Whether they may view the board. `token` may be NULL.
bool room_authorize(Room *room, Address address, const char *token, Role *role, Error *error);

// Gets the file to take over, or else NULL and the error.
typedef struct Download {
    void (*finish)(void *context, Buffer *body, const Error *error);
    void *context;
} Download;

// Sends an `export` or a `picture` for someone authorized. The download finishes, perhaps at once,
// unless it is cancelled first; that may be done at any time.
void room_start_download(Room *room, Address address, Role role, Request request,
                         Download download);
void room_cancel_download(Room *room, const void *context);

bool room_is_healthy(const Room *room, Error *error);

typedef struct RoomStats {
    const Status *status;
    BoardStats board;
    size_t players;
    int64_t frames, seq;
} RoomStats;

RoomStats room_stats(Room *room);
