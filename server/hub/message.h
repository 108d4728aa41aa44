// A message on its way out: a list of shared pieces, which is never joined in memory. It leaves a
// fragment at a time, and a chunk is encoded only when a fragment reaches it.
#pragma once

#include "hub/mirror.h"
#include "hub/shared_text.h"

// A chunk, a shared text, or else the next `own_length` bytes of the message's own text.
typedef struct Piece {
    ChunkVersion *chunk;
    SharedText *shared;
    ChunkForm form;
    uint32_t own_length;
} Piece;

// Starts as {0}. Its last piece is no chunk.
typedef struct Message {
    Piece *pieces;
    size_t count;
    size_t capacity;
    Buffer own; // append to it, and then call message_add_own()
    Buffer scratch;
    size_t own_added;
    size_t held_bytes; // that it keeps in memory until it has gone

    size_t next;      // the piece being sent
    const char *rest; // of that piece; NULL until it is begun
    size_t rest_length;
    size_t own_sent;
    bool begun;
    bool in_list; // whether the next chunk keeps its comma
} Message;

typedef struct Fragment {
    size_t length;
    bool first, last;
    int encoded; // chunks that had to be encoded for it
} Fragment;

// Makes a piece of what was appended to `own` since the last.
void message_add_own(Message *message);
// Takes the caller's hold on the text over.
void message_add_shared(Message *message, SharedText *text);
void message_add_chunk(Message *message, ChunkVersion *chunk, ChunkForm form);

static inline bool message_is_empty(const Message *message) {
    return message->count == 0;
}

// Writes at most FRAGMENT_BYTES.
Fragment message_take_fragment(Message *message, char *bytes);

// Empties it, and keeps its memory for the next.
void message_clear(Message *message);
// Leaves it as {0}.
void message_free(Message *message);
