// Sends commands back to the room with their results.
#pragma once

#include "board/parts.h"

typedef struct Replies Replies;

Replies *replies_create(const Parts *parts);
// Destroys those that still wait.
void replies_destroy(Replies *replies);

// Takes the command over, and logs it if it was done. One that is OUTCOME_UNSYNCED waits while the
// stored status is overdue.
void replies_send(Replies *replies, Command *command);
// Sends those that waited, if the disk has caught up.
void replies_send_synced(Replies *replies);
