// What comes in on a connection: pieces become messages, and messages requests, within the limits
// on size, rate and time.
#pragma once

#include "gateway/pieces.h"
#include "room/member.h"

typedef struct Receivers Receivers; // what all of the process's have in common
typedef struct Receiver Receiver;

Receivers *receivers_create(Limiter *limiter, Clock clock);
void receivers_destroy(Receivers *all);
// Closes the connections that have run out of time.
void receivers_work(Receivers *all);
int64_t receivers_deadline_ns(const Receivers *all);

Receiver *receiver_create(Receivers *all, Member *member);
void receiver_destroy(Receiver *receiver);
void receiver_take(Receiver *receiver, Piece piece);
