// The order of one connection's requests, where the board's queue cannot keep it.
//
// Moderation takes effect only once the board has stored it, while the hub does a chat or a list at
// once. So those follow any moderation that their connection asked for first: who is shut out by an
// `access` does not hear the `chat` behind it.
#include "hub/state.h"

#include "base/memory.h"

#include <stdlib.h>

struct Follower {
    STAILQ_ENTRY(Follower) link;
    Request request;
    int64_t after; // this many of its connection's moderations
};

static bool is_moderation(RequestType type) {
    return type == REQUEST_ACCESS || type == REQUEST_BAN || type == REQUEST_UNBAN ||
           type == REQUEST_INVITE || type == REQUEST_REVOKE;
}

static bool follows_moderation(RequestType type) {
    return type == REQUEST_CHAT || type == REQUEST_SUMMON || type == REQUEST_KICK ||
           type == REQUEST_PLAYERS || type == REQUEST_BANS || type == REQUEST_INVITES;
}

bool order_defer(Connection *connection, Request *request) {
    if (connection->moderations_answered == connection->moderations_sent ||
        !follows_moderation(request->type))
        return false;
    Follower *follower = memory_alloc(sizeof *follower);
    follower->request = *request;
    follower->after = connection->moderations_sent;
    *request = request_make(request->type);
    STAILQ_INSERT_TAIL(&connection->followers, follower, link);
    connection->commands_waiting++;
    return true;
}

static void follow(Hub *hub, Connection *connection, Request *request) {
    Error error;
    bool done =
        connection->role >= request_role(request->type)
            ? requests_handle(hub, connection, request, &error)
            : error_set(&error, ERROR_FORBIDDEN, "your role changed while the request waited");
    if (!done)
        output_refuse(hub, connection, request->id, &error);
}

static void release(Hub *hub, Connection *connection, int64_t answered) {
    for (Follower *first;
         (first = STAILQ_FIRST(&connection->followers)) && first->after <= answered;) {
        STAILQ_REMOVE_HEAD(&connection->followers, link);
        connection->commands_waiting--;
        follow(hub, connection, &first->request);
        request_free(&first->request);
        free(first);
    }
}

void order_note_sent(Connection *connection, RequestType type) {
    connection->moderations_sent += is_moderation(type);
}

void order_note_answered(Hub *hub, Connection *connection, RequestType type) {
    if (is_moderation(type))
        release(hub, connection, ++connection->moderations_answered);
}

void order_flush(Hub *hub, Connection *connection) {
    release(hub, connection, connection->moderations_sent);
}
