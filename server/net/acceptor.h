// Accepts connections for an HTTP server, as long as that has room for them.
#pragma once

#include "net/http.h"

typedef struct Acceptor Acceptor;

// What it is given outlives it. After finding no room, it tries again within `retry_ns`.
Acceptor *acceptor_create(const NetConfig *config, HttpServer *http, Warnings *warnings,
                          int64_t retry_ns);
void acceptor_destroy(Acceptor *acceptor);

// The time from which the listening sockets should be polled. It is in the past unless there was no
// room.
int64_t acceptor_resume_ns(const Acceptor *acceptor);
// Call it when that listening socket is readable.
void acceptor_accept(Acceptor *acceptor, int listening);
