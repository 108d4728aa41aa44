// An event: what a board tells its room.
#pragma once

#include "channel/access_list.h"
#include "channel/card.h"
#include "channel/command.h"
#include "channel/frame.h"

typedef enum EventKind {
    EVENT_ROSTER,   // the first of all
    EVENT_STATUS,   // a setting changed; it comes before the reply to the command that changed it
    EVENT_ACCESS,   // a ban or an invite changed; also before the reply
    EVENT_REPLACED, // the present was replaced; also before the reply
    EVENT_FRAME,    // may come before or after the replies that name it, but after a pan's
    EVENT_PROGRESS, // of a long command that has an id
    EVENT_REPLY,    // every command gets one, and only once what it changed is on disk
    EVENT_STATS,    // nothing but the statistics changed
    // These two are for the site's lists, and the main board sends neither.
    EVENT_CARD,      // it follows the roster, and any change
    EVENT_THUMBNAIL, // the cells changed; once a second at most
} EventKind;

// Who may come in and what they have said, as it is stored.
typedef struct Roster {
    Player *players; // oldest first
    size_t player_count;
    AccessList *access;
    int64_t last_player_id; // no higher one has been used
    ChatLine *chat;         // the recent lines, oldest first
    size_t chat_count;
} Roster;

typedef struct BoardStats {
    int64_t ticks;
    int64_t tick_ns;     // spent in them, in all
    int64_t late_ns;     // by which they began late, in all
    int64_t max_late_ns; // since the event before
    size_t world_bytes;
    size_t store_bytes;
} BoardStats;

// Owns what it points to.
typedef struct Event {
    STAILQ_ENTRY(Event) link;
    EventKind kind;
    int64_t generation; // with the population, as last counted
    int64_t population;
    int64_t seq;
    BoardStats stats;

    Roster roster;        // EVENT_ROSTER
    Status *status;       // EVENT_STATUS
    AccessChange *access; // EVENT_ACCESS
    Replaced *replaced;   // EVENT_REPLACED
    Frame *frame;         // EVENT_FRAME
    Command *command;     // EVENT_REPLY
    Card *card;           // EVENT_CARD
    Picture *thumbnail;   // EVENT_THUMBNAIL
    struct {              // EVENT_PROGRESS
        int64_t connection;
        char *id;
        int64_t done, total;
    } progress;
} Event;

void event_destroy(Event *event);
