// HTTP/1.1 on one socket: the request's headers, and a response that leaves in pieces.
#pragma once

#include "net/private.h"

// Copies a header, or "" if it is absent. False if it does not fit. Headers last only as long as
// the callback that announces the request.
bool http_read_header(const Socket *socket, enum lws_token_indexes header, char *text, size_t size);

// The peer, or whom it speaks for if it is a trusted proxy.
Address http_client_address(const Socket *socket);

// Answers at once, and returns false so that the socket is closed.
bool http_refuse(Socket *socket, int status, const char *message);

typedef struct Answer {
    int status;
    const char *type;    // of the body; plain text if NULL
    const char *headers; // more of them, each with its line ending, or NULL
    bool unknown_length; // for HEAD and 304

    // The body is either of these. The response takes `owned` over.
    const void *bytes;
    size_t length;
    Buffer *owned;
} Answer;

// Begins the response to a GET or HEAD. Its answer may come later, within `timeout_ns`.
void http_begin(Socket *socket, bool is_head, int64_t timeout_ns);
void http_answer(Socket *socket, const Answer *answer);
// Answers with one line of text.
void http_answer_text(Socket *socket, int status, const char *message);

// Writes the next piece. False to have the socket closed.
bool http_write(Socket *socket);
// Frees the response under way, if there is one.
void http_abandon(Socket *socket);
