// Acks, as JSON text.
#pragma once

#include "protocol/request.h"

typedef struct OnlinePlayer {
    const Player *player;
    Role role;
} OnlinePlayer;

// All of it is borrowed. Past `seq`, each part is read only for the requests named.
typedef struct Ack {
    int64_t generation;
    int64_t seq;

    const char *saved;          // any, unless it is NULL or empty
    const char *warning;        // the same
    OnlinePlayer you;           // auth, hello
    const Pattern *parsed;      // parse
    const char *pattern;        // export
    const Overview *overview;   // overview
    const Buffer *overview_map; // overview: from packed_write_map()
    HistoryInfo history;        // history
    int64_t created_id;         // invite, lock
    const char *token;          // invite

    size_t count; // of whichever of these is read
    const EditInfo *edits;
    const SaveInfo *saves;
    const OnlinePlayer *players;
    const Ban *bans;
    const Invite *invites;

    const EditorInfo *editors; // edits
    size_t editor_count;
} Ack;

// The caller owns the text.
Buffer ack_write(const Request *request, const Ack *ack);
