// A profile: what the site knows of a board, from its room while it is awake and else from its
// file.
#pragma once

#include "room/room.h"

typedef struct Summary Summary;

// Starts as {0}, but for the board's name.
typedef struct Profile {
    BoardInfo info;
    Card card;
    size_t world_bytes; // when it was last closed
} Profile;

void profile_free(Profile *profile);

void profile_take_summary(Profile *profile, const Summary *summary);
void profile_take_room(Profile *profile, Room *room);
void profile_take_card(Profile *profile, const Card *card);
// Any event will do.
void profile_take_event(Profile *profile, const Event *event);
