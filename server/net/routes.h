// What each URL answers. What a route must know of the site it asks the gateway, so a relay has the
// same routes as its server.
#pragma once

#include "gateway/gateway.h"
#include "net/http.h"
#include "relay/origin.h"

typedef struct Routes Routes;

// `origin` may be NULL.
Routes *routes_create(Gateway *gateway, const Origin *origin);
void routes_destroy(Routes *routes);
RequestHandler routes_handler(Routes *routes);

// Gives the name of the board that a path leads to, "" for the main one, and returns the rest of
// the path. False if no board could have that name.
bool routes_split_path(const char *path, char board[BOARD_NAME_SIZE], const char **route);
