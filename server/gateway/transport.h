// What passes between the gateway and its transport.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The gateway's calls to its transport. They may come during any call to the gateway, and must not
// call it.
typedef struct Transport {
    // Asks for one gateway_next_output(), when the socket can be written to.
    void (*want_write)(void *socket);
    // Stops reading from the socket, or starts again.
    void (*pause_reading)(void *socket, bool paused);
    // The socket is not taking even its close. Drop it soon, and call gateway_disconnect() then.
    void (*hang_up)(void *socket);
} Transport;

typedef enum OutputKind {
    OUTPUT_NOTHING,
    OUTPUT_FRAGMENT, // of a text message
    OUTPUT_CLOSE,
} OutputKind;

typedef struct Output {
    OutputKind kind;
    size_t length;    // of the fragment, or of the close reason (at most 123)
    bool first, last; // where the fragment stands in its message
    int close_code;
} Output;
