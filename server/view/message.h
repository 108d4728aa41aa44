// A message on its way out: a list of shared segments, which is never joined in memory. It leaves a
// fragment at a time, and a chunk is encoded only when a fragment reaches it.
#pragma once

#include "view/chunk_version.h"
#include "view/shared_text.h"

typedef struct Message Message;

typedef struct Fragment {
    size_t length;
    bool first, last;
    int encoded; // chunks that had to be encoded for it
} Fragment;

Message *message_create(void);
// Takes NULL too.
void message_destroy(Message *message);
// Empties it, and keeps its memory for the next.
void message_clear(Message *message);

// Append to this, and then make a segment of it with message_add_own().
Buffer *message_own_text(Message *message);
void message_add_own(Message *message);
// Takes the caller's hold on the text over.
void message_add_shared(Message *message, SharedText *text);
// The last segment must be no chunk.
void message_add_chunk(Message *message, ChunkVersion *chunk, ChunkForm form);

size_t message_segment_count(const Message *message);
// The memory that it keeps in use until it has gone.
size_t message_held_bytes(const Message *message);

// Writes at most FRAGMENT_BYTES.
Fragment message_take_fragment(Message *message, char *bytes);
