// What each URL answers.
#pragma once

#include "gateway/gateway.h"
#include "net/http.h"

typedef struct Routes Routes;

Routes *routes_create(Gateway *gateway, Site *site);
// Every connection has been closed by now.
void routes_destroy(Routes *routes);
RequestHandler routes_handler(Routes *routes);

// The board that a path leads to, or NULL if there is none. `*route` is the rest of the path.
Hosted *routes_find_board(const Site *site, const char *path, const char **route);
