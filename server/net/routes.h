// What each URL answers.
#pragma once

#include "gateway/gateway.h"
#include "net/http.h"

// What the routes and the WebSocket lead to.
typedef struct Backend {
    Gateway *gateway;
    Room *room;
} Backend;

// The backend outlives it.
RequestHandler routes_handler(Backend *backend);

// For the gateway's Transport. `connection` is an HttpConnection.
void routes_exported(void *connection, Buffer *rle, const Error *error);
