// An audit: notes what clients send and are shown, and then checks all of it against a replay.
//
// The board's journal says only which of the edits that were sent it has made, and when.
#pragma once

#include "support/rig.h"

typedef struct Audit Audit;

// The seed is for its messages.
Audit *audit_create(uint64_t seed);
void audit_destroy(Audit *audit);

// It must be told of each client, and of each pan.
void audit_follow(Audit *audit, Client *client);
void audit_note_pan(Audit *audit, const Client *client, Rect view);
// Has the client paste a methuselah in its own colour, or with CELL_DEAD erase a square.
void audit_edit(Audit *audit, Client *client, Point at, int color);
// Has the client sync, and waits for the ack.
void audit_sync(Audit *audit, Client *client);

// Reads the journal of a game that will have no more edits. Each that was acked must be in it once.
void audit_end_game(Audit *audit, Client *admin);
// Every frame must show a state that the board has had, and no ack may have come before a frame
// that is as new. Returns how many edits were never answered.
size_t audit_check(Audit *audit);
