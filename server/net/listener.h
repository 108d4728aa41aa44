// The listening sockets.
#pragma once

#include "base/error.h"
#include "protocol/records.h"

enum {
    MAX_LISTENING_SOCKETS = 8,
};

// Starts as {0}.
typedef struct Listener {
    int sockets[MAX_LISTENING_SOCKETS];
    Address addresses[MAX_LISTENING_SOCKETS];
    size_t count;
    int port;
    bool is_shared; // with other processes of this user that set it too, before they open theirs
} Listener;

// Listens on exactly these addresses, and on every address of those that are names. Port 0 picks
// one. Close it even if this fails.
bool listener_open(Listener *listener, const char *const *hosts, size_t host_count, int port,
                   Error *error);
void listener_close(Listener *listener);

// Lists the addresses at which other machines may find it, and returns how many.
size_t listener_outside_addresses(const Listener *listener, Address *addresses, size_t capacity);

// Where this machine reaches a server that listens on `host`, which may be 0.0.0.0 or "::".
const char *listener_local_host(const char *host);
