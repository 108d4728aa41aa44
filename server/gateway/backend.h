// A backend: where a gateway's connections and queries lead. On a server that is its site, and on a
// relay the link to the server.
#pragma once

#include "gateway/pieces.h"
#include "gateway/query.h"
#include "room/peer.h"

// The main board's name is "".
typedef struct Backend {
    void *context;
    const ViewUsage *view_usage;

    bool (*is_reachable)(const void *context);
    // Whether it knows that there is no such board.
    bool (*lacks_board)(const void *context, const char *board);
    // Returns a session with a board that has just passed those two. It speaks through the peer.
    void *(*open)(void *context, const char *board, Address address, const Peer *peer,
                  void *connection);
    void (*take)(void *session, Piece piece);
    void (*end)(void *session);
    // Charges the address for the bandwidth that one of its connections owed as it left.
    void (*charge)(void *context, Address address, size_t owed_bytes);

    // `token` may be NULL. One that has not been answered may be cancelled.
    void (*ask)(void *context, const Query *query, const char *token, Asker asker);
    void (*cancel)(void *context, const void *asker_context);

    void (*work)(void *context);
    int64_t (*deadline_ns)(const void *context);
    // Closes each connection once it has been answered. If this is NULL, they are closed at once.
    void (*drain)(void *context);
} Backend;
