// A message on its way out.
#include "view/message.h"

#include "base/memory.h"
#include "system/limits.h"

#include <stdlib.h>
#include <string.h>

// A chunk, a shared text, or else the next `own_length` bytes of the message's own text.
typedef struct Segment {
    ChunkVersion *chunk;
    SharedText *shared;
    ChunkForm form;
    uint32_t own_length;
} Segment;

struct Message {
    Segment *segments;
    size_t count, capacity;
    Buffer own, scratch;
    size_t own_added;
    size_t held_bytes;

    size_t next;      // the segment being sent
    const char *rest; // of that segment; NULL until it is begun
    size_t rest_length;
    size_t own_sent;
    bool begun;
    bool in_list; // whether the next chunk keeps its comma
};

Message *message_create(void) {
    return memory_alloc(sizeof(Message));
}

Buffer *message_own_text(Message *message) {
    return &message->own;
}

size_t message_segment_count(const Message *message) {
    return message->count;
}

size_t message_held_bytes(const Message *message) {
    return message->held_bytes;
}

static void add_segment(Message *message, Segment segment, size_t held_bytes) {
    if (message->count == message->capacity)
        message->segments = memory_reserve(message->segments, &message->capacity,
                                           message->count + 1, sizeof segment);
    message->segments[message->count++] = segment;
    message->held_bytes += held_bytes;
}

void message_add_own(Message *message) {
    size_t length = message->own.length - message->own_added;
    message->own_added = message->own.length;
    add_segment(message, (Segment){.own_length = (uint32_t)length}, length);
}

void message_add_shared(Message *message, SharedText *text) {
    add_segment(message, (Segment){.shared = text}, text->text.length);
}

void message_add_chunk(Message *message, ChunkVersion *chunk, ChunkForm form) {
    __builtin_prefetch(chunk->texts[form].data);
    add_segment(message, (Segment){.chunk = version_hold(chunk), .form = form}, chunk->bytes);
}

static void release_segment(const Segment *segment) {
    shared_text_release(segment->shared);
    version_release(segment->chunk);
}

static void begin_segment(Message *message, const Segment *segment, int *encoded) {
    if (segment->chunk) {
        const Buffer *text =
            version_text(segment->chunk, segment->form, &message->scratch, encoded);
        size_t comma = !message->in_list && text->length > 0;
        message->rest = text->length ? text->data + comma : "";
        message->rest_length = text->length - comma;
        message->in_list |= comma;
        return;
    }
    message->rest =
        segment->shared ? segment->shared->text.data : message->own.data + message->own_sent;
    message->rest_length = segment->shared ? segment->shared->text.length : segment->own_length;
    message->own_sent += segment->own_length;
    message->in_list = false;
}

Fragment message_take_fragment(Message *message, char *bytes) {
    Fragment fragment = {.first = !message->begun};
    message->begun = true;
    while (message->next < message->count && fragment.length < FRAGMENT_BYTES) {
        const Segment *segment = &message->segments[message->next];
        if (!message->rest) {
            if (segment->chunk && fragment.encoded >= MAX_ENCODED_PER_FRAGMENT && fragment.length)
                break;
            begin_segment(message, segment, &fragment.encoded);
        }
        size_t room = FRAGMENT_BYTES - fragment.length;
        size_t length = message->rest_length < room ? message->rest_length : room;
        memcpy(bytes + fragment.length, message->rest, length);
        fragment.length += length;
        message->rest += length;
        message->rest_length -= length;
        if (message->rest_length == 0) {
            release_segment(segment);
            message->next++;
            message->rest = NULL;
        }
    }
    fragment.last = message->next == message->count;
    return fragment;
}

void message_clear(Message *message) {
    for (size_t i = message->next; i < message->count; i++)
        release_segment(&message->segments[i]);
    buffer_truncate(&message->own, 0);
    *message = (Message){.segments = message->segments,
                         .capacity = message->capacity,
                         .own = message->own,
                         .scratch = message->scratch};
}

void message_destroy(Message *message) {
    if (!message)
        return;
    message_clear(message);
    free(message->segments);
    buffer_free(&message->own);
    buffer_free(&message->scratch);
    free(message);
}
