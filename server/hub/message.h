// A message on its way out: a list of shared pieces, which is never joined in memory. It leaves a
// fragment at a time, and a chunk is encoded only when a fragment reaches it.
#pragma once

#include "hub/mirror.h"

typedef struct Piece {
    SharedText *text;
    ChunkVersion *chunk; // in place of the text
    ChunkForm form;
} Piece;

// Starts as {0}. Its last piece is text.
typedef struct Message {
    Piece *pieces;
    size_t count;
    size_t capacity;
    size_t held_bytes; // that it keeps in memory until it has gone

    size_t next;   // the piece being sent
    size_t offset; // within its text
    bool begun;
    bool in_list; // whether the next chunk keeps its comma
} Message;

typedef struct Fragment {
    size_t length;
    bool first, last;
    int encoded; // chunks that had to be encoded for it
} Fragment;

// Takes the caller's hold on the text over.
void message_add_text(Message *message, SharedText *text);
void message_add_chunk(Message *message, ChunkVersion *chunk, ChunkForm form);

static inline bool message_is_empty(const Message *message) {
    return message->count == 0;
}

// Writes at most FRAGMENT_BYTES.
Fragment message_take_fragment(Message *message, char *bytes);

// Leaves it as {0}.
void message_free(Message *message);
