// An HTTP response as bytes, which are taken a fragment at a time.
#pragma once

#include "base/buffer.h"

#include <stdbool.h>

typedef struct Response Response;

typedef struct Answer {
    int status;
    const char *type;    // of the body; plain text if NULL
    const char *headers; // more of them, each with its line ending, or NULL
    bool unknown_length; // for HEAD and 304
    bool may_be_framed;

    // The body is either of these. The response takes `owned` over.
    const void *bytes;
    size_t length;
    Buffer *owned;
} Answer;

// The response to a HEAD request leaves the body out.
Response *response_create(const Answer *answer, bool is_head);
void response_destroy(Response *response);

// Copies up to FRAGMENT_BYTES of what is left, and returns how many.
size_t response_take(Response *response, char *bytes);
bool response_is_taken(const Response *response);
size_t response_owned_bytes(const Response *response);
