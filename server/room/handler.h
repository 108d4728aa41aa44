// What the room's handlers of requests have in common.
#pragma once

#include "room/member.h"

// Returns false with the command's error set. `member` is NULL if the request had to wait for its
// turn, and its sender has gone meanwhile.
typedef bool RoomHandler(const RoomParts *room, Member *member, Command *command);
