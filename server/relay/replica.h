// A replica: a relay's copy of what is watched of one board, with the audience that watches it.
#pragma once

#include "relay/records.h"

typedef struct Replicas Replicas; // all that a relay has
typedef struct Replica Replica;

// `config` is for each audience.
Replicas *replicas_create(const ViewsConfig *config);
// Each has been released by now.
void replicas_destroy(Replicas *all);
// `link` may be NULL. Those of an earlier link get nothing more, and last only until released.
void replicas_set_link(Replicas *all, Link *link);
// The same for the replica of a board that has gone, if there is one, since its name may return.
void replicas_forget_board(Replicas *all, const BoardKey *board);

// Takes a record about a replica. False if it makes no sense.
bool replicas_take(Replicas *all, Record record);
void replicas_work(Replicas *all);
int64_t replicas_deadline_ns(const Replicas *all);

// Finds or makes the board's.
Replica *replica_hold(Replicas *all, const BoardKey *board);
void replica_release(Replica *replica);
int64_t replica_id(const Replica *replica);
Audience *replica_audience(const Replica *replica);

// Whether the server should hear where this player points. It can do little with those who have no
// seat, so of all of them together it hears only a few in a second.
bool replica_passes_presence(Replica *replica, int64_t player);
