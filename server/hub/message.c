// A message on its way out.
#include "hub/message.h"

#include "base/memory.h"
#include "system/limits.h"

#include <stdlib.h>
#include <string.h>

static void add_piece(Message *message, Piece piece, size_t held_bytes) {
    if (message->count == message->capacity)
        message->pieces =
            memory_reserve(message->pieces, &message->capacity, message->count + 1, sizeof piece);
    message->pieces[message->count++] = piece;
    message->held_bytes += held_bytes;
}

void message_add_own(Message *message) {
    size_t length = message->own.length - message->own_added;
    message->own_added = message->own.length;
    add_piece(message, (Piece){.own_length = (uint32_t)length}, length);
}

void message_add_shared(Message *message, SharedText *text) {
    add_piece(message, (Piece){.shared = text}, text->text.length);
}

void message_add_chunk(Message *message, ChunkVersion *chunk, ChunkForm form) {
    __builtin_prefetch(chunk->texts[form].data);
    add_piece(message, (Piece){.chunk = version_hold(chunk), .form = form}, chunk->bytes);
}

static void release_piece(const Piece *piece) {
    shared_text_release(piece->shared);
    version_release(piece->chunk);
}

static void begin_piece(Message *message, const Piece *piece, int *encoded) {
    if (piece->chunk) {
        const Buffer *text = version_text(piece->chunk, piece->form, &message->scratch, encoded);
        size_t comma = !message->in_list && text->length > 0;
        message->rest = text->length ? text->data + comma : "";
        message->rest_length = text->length - comma;
        message->in_list |= comma;
        return;
    }
    message->rest =
        piece->shared ? piece->shared->text.data : message->own.data + message->own_sent;
    message->rest_length = piece->shared ? piece->shared->text.length : piece->own_length;
    message->own_sent += piece->own_length;
    message->in_list = false;
}

Fragment message_take_fragment(Message *message, char *bytes) {
    Fragment fragment = {.first = !message->begun};
    message->begun = true;
    while (message->next < message->count && fragment.length < FRAGMENT_BYTES) {
        const Piece *piece = &message->pieces[message->next];
        if (!message->rest) {
            if (piece->chunk && fragment.encoded >= MAX_ENCODED_PER_FRAGMENT && fragment.length)
                break;
            begin_piece(message, piece, &fragment.encoded);
        }
        size_t room = FRAGMENT_BYTES - fragment.length;
        size_t length = message->rest_length < room ? message->rest_length : room;
        memcpy(bytes + fragment.length, message->rest, length);
        fragment.length += length;
        message->rest += length;
        message->rest_length -= length;
        if (message->rest_length == 0) {
            release_piece(piece);
            message->next++;
            message->rest = NULL;
        }
    }
    fragment.last = message->next == message->count;
    return fragment;
}

void message_clear(Message *message) {
    for (size_t i = message->next; i < message->count; i++)
        release_piece(&message->pieces[i]);
    buffer_truncate(&message->own, 0);
    *message = (Message){.pieces = message->pieces,
                         .capacity = message->capacity,
                         .own = message->own,
                         .scratch = message->scratch};
}

void message_free(Message *message) {
    message_clear(message);
    free(message->pieces);
    buffer_free(&message->own);
    buffer_free(&message->scratch);
    *message = (Message){0};
}
