// A lobby: where one connection waits for its board to wake. Its reading is paused, and what has
// been read all the same is kept.
#pragma once

#include "gateway/transport.h"

typedef struct Lobby Lobby;

Lobby *lobby_create(const Transport *transport, void *socket);
// Takes NULL too.
void lobby_destroy(Lobby *lobby);

// As gateway_receive() and gateway_next_output().
void lobby_keep(Lobby *lobby, const char *bytes, size_t length, bool last);
Output lobby_next_output(const Lobby *lobby, char *bytes);

typedef void PieceTaker(void *context, const char *bytes, size_t length, bool last);
// Lets reading go on, and hands over what was kept.
void lobby_let_in(Lobby *lobby, PieceTaker *take, void *context);
// Closes the connection, for an error of a Visit.
void lobby_turn_away(Lobby *lobby, const Error *error);
