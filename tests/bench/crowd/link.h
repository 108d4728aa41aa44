// The least of a WebSocket client, on loopback. It is written by hand so that it costs far less for
// each message than the servers that it measures.
#pragma once

#include "base/buffer.h"

#include <stdbool.h>

typedef struct Link {
    int socket;
    bool upgraded;
    Buffer unread;  // the start of a handshake or frame that has not all come
    Buffer message; // the fragments so far
} Link;

typedef struct LinkHandler {
    void (*opened)(void *context);
    // The text is followed by a zero byte, and lasts for the call.
    void (*message)(void *context, const char *text, size_t length);
} LinkHandler;

// Starts to connect from 127.0.0.`source` to 127.0.0.1. Once writable, call link_request_upgrade().
bool link_connect(Link *link, int source, int port);
bool link_request_upgrade(Link *link);

// Takes what has come, and answers pings. False once the link has been closed or refused.
bool link_read(Link *link, const LinkHandler *handler, void *context);

// Sends a short text. If the socket will not take it whole, the next link_read() fails.
void link_send(Link *link, const char *format, ...) __attribute__((format(printf, 2, 3)));

// With a close frame, or else with a reset, which leaves no port waiting.
void link_close(Link *link, bool politely);
