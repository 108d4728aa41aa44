// A message on its way out.
#include "hub/message.h"

#include "base/memory.h"
#include "system/limits.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_PIECES 40 // room for a small view at the first try

static void add_piece(Message *message, Piece piece, size_t held_bytes) {
    size_t needed = message->count < USUAL_PIECES ? USUAL_PIECES : message->count + 1;
    message->pieces = memory_reserve(message->pieces, &message->capacity, needed, sizeof piece);
    message->pieces[message->count++] = piece;
    message->held_bytes += held_bytes;
}

void message_add_text(Message *message, SharedText *text) {
    add_piece(message, (Piece){.text = text}, text->text.length);
}

void message_add_chunk(Message *message, ChunkVersion *chunk, ChunkForm form) {
    add_piece(message, (Piece){.chunk = version_hold(chunk), .form = form}, chunk->bytes);
}

static void release_piece(Piece *piece) {
    shared_text_release(piece->text);
    version_release(piece->chunk);
}

static void begin_chunk(Message *message, Piece *piece, int *encoded) {
    piece->text = version_text(piece->chunk, piece->form, encoded);
    if (!message->in_list && piece->text->text.length > 0) {
        message->offset = 1;
        message->in_list = true;
    }
}

Fragment message_take_fragment(Message *message, char *bytes) {
    Fragment fragment = {.first = !message->begun};
    message->begun = true;
    while (message->next < message->count && fragment.length < FRAGMENT_BYTES) {
        Piece *piece = &message->pieces[message->next];
        if (!piece->chunk)
            message->in_list = false;
        else if (!piece->text && fragment.encoded >= MAX_ENCODED_PER_FRAGMENT && fragment.length)
            break;
        else if (!piece->text)
            begin_chunk(message, piece, &fragment.encoded);

        const Buffer *text = &piece->text->text;
        size_t length = text->length - message->offset;
        if (length > FRAGMENT_BYTES - fragment.length)
            length = FRAGMENT_BYTES - fragment.length;
        if (length)
            memcpy(bytes + fragment.length, text->data + message->offset, length);
        fragment.length += length;
        message->offset += length;
        if (message->offset == text->length) {
            release_piece(piece);
            message->next++;
            message->offset = 0;
        }
    }
    fragment.last = message->next == message->count;
    return fragment;
}

void message_free(Message *message) {
    for (size_t i = message->next; i < message->count; i++)
        release_piece(&message->pieces[i]);
    free(message->pieces);
    *message = (Message){0};
}
