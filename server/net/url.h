// The URLs that a board is found at, and origins.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum {
    URL_HOST_SIZE = 264,
    URL_PATH_SIZE = 512,
    URL_TEXT_SIZE = 800,
};

typedef struct Url {
    bool secure;
    char host[URL_HOST_SIZE]; // in lower case; an IPv6 address has no brackets
    int port;
    char path[URL_PATH_SIZE]; // of the page: it begins and ends with '/'
} Url;

// Reads an http, https, ws or wss URL. A query, a fragment and the "ws" that ends a WebSocket's
// path are left out.
bool url_parse(const char *text, Url *url, Error *error);
// Reads the parts as a request's headers give them: "host:port", and a path that may be empty.
bool url_from_parts(bool secure, const char *authority, const char *path, Url *url);
// The page at the root of that host.
Url url_make(bool secure, const char *host, int port);

// Turns the page of the main board, or of the board `from`, into that of the board `to`.
void url_set_board(Url *url, const char *from, const char *to);

bool url_same_origin(const Url *a, const Url *b);

// Appends "host:port", as in a Host header: the scheme's usual port is left out.
void url_append_authority(Buffer *text, const Url *url);
// Appends the page's URL.
void url_append(Buffer *text, const Url *url);
// Appends the link that gives its holder the token's role.
void url_append_link(Buffer *text, const Url *url, const char *token);
