// A query: what an HTTP route needs to know of the site.
#pragma once

#include "protocol/records.h"

// The last four need the role `viewer`, and are charged to the address.
typedef enum QueryKind {
    QUERY_HEALTH,      // it has no body
    QUERY_DESCRIPTION, // its body is a Description; it never wakes the board
    QUERY_METRICS,     // those of the site and its main board, as Prometheus text
    QUERY_ACCESS,      // it has no body
    QUERY_PATTERN,
    QUERY_PICTURE,
} QueryKind;

typedef struct Query {
    QueryKind kind;
    char board[BOARD_NAME_SIZE]; // "" is the main one
    Address address;
    Rect area; // of a picture, as in its request
    int64_t size;
} Query;

// What anyone may know of a board. It is all zeros unless guests may view it.
typedef struct Description {
    bool is_public, has_cells;
    char title[NAME_SIZE];
} Description;

// It is called once, perhaps at once: with the body, which it may take over, or else with NULL and
// the error.
typedef struct Asker {
    void (*answer)(void *context, Buffer *body, const Error *error);
    void *context;
} Asker;
