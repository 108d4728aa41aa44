// A session: one connection's stay at a board of this site. It waits for the board to wake, and
// then has a member, to which its receiver brings requests.
#pragma once

#include "gateway/receiver.h"
#include "site/hosted.h"

typedef struct Session Session;

// The connection is closed if the board cannot wake.
Session *session_open(Receivers *receivers, Hosted *board, Address address, const Peer *peer,
                      void *connection);
void session_take(Session *session, Piece piece);
void session_end(Session *session);
