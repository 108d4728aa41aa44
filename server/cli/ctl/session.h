// A `ctl` command's conversation with the server: a request at a time, with progress and Ctrl+C.
#pragma once

#include "cli/ctl/reply.h"
#include "net/client.h"

// Every request has this id, as only one is under way at a time.
#define SESSION_REQUEST_ID "1"

// Starts as {0}, but for the client. The caller frees what it points to.
typedef struct Session {
    Client *client;
    cJSON *status;      // the newest, or NULL
    cJSON *recent_chat; // or NULL
    bool was_stopped;   // by a signal, through `stop`
    int64_t shown_percent;
    bool shows_progress;
    bool awaits_stop; // of the board, whose ack comes only once that is on disk
} Session;

// Sends the request and returns its ack, for the caller to destroy, or NULL. If `is_stoppable`, the
// first signal sends `stop` and the wait goes on.
cJSON *session_ask(Session *session, const cJSON *request, bool is_stoppable, Error *error);

bool session_sign_in(Session *session, const char *token, Error *error);
// One token is one player, so that `undo` finds what an earlier run did. `token` may be NULL.
bool session_say_hello(Session *session, const char *name, const char *token, Error *error);
