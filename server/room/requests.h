// The room's table of handlers, and the way of each request: to the board and back, or straight to
// its answer.
#pragma once

#include "room/member.h"

// What the request counts for against its sender's rate.
double requests_cost(const Member *member, const Request *request);
// Whether it is to be taken although its sender is over that rate.
bool requests_is_urgent(const Member *member, const Request *request);

// Takes the request over.
void requests_take(Member *member, Request *request);
// Takes the board's reply. `member` is NULL if the sender has gone.
void requests_finish(const RoomParts *room, Member *member, Command *command);
