// What each URL answers.
#pragma once

#include "hub/hub.h"
#include "net/http.h"

RequestHandler routes_handler(Hub *hub);

// For the hub's Transport. `connection` is an HttpConnection.
void routes_exported(void *connection, Buffer *rle, const Error *error);
