// An outbox: what waits to be sent to one connection.
#include "hub/outbox.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    LETTERS_WHEN_BEHIND = 32
};

struct Letter {
    STAILQ_ENTRY(Letter) link;
    SharedText *text;
    FeedMark mark;
};

void outbox_init(Outbox *outbox) {
    *outbox = (Outbox){0};
    STAILQ_INIT(&outbox->ready);
    STAILQ_INIT(&outbox->held);
}

void outbox_clear(Outbox *outbox) {
    while (outbox->count > 0)
        shared_text_release(outbox_take(outbox));
}

static Letter *add(Outbox *outbox, Letters *letters, SharedText *text) {
    Letter *letter = memory_alloc(sizeof *letter);
    letter->text = shared_text_hold(text);
    STAILQ_INSERT_TAIL(letters, letter, link);
    outbox->count++;
    outbox->bytes += text->text.length;
    return letter;
}

void outbox_add(Outbox *outbox, SharedText *text) {
    add(outbox, &outbox->ready, text);
}

void outbox_add_after(Outbox *outbox, SharedText *text, FeedMark mark) {
    add(outbox, &outbox->held, text)->mark = mark;
}

void outbox_add_status(Outbox *outbox, SharedText *text) {
    Letter *last = outbox->status;
    if (!last || outbox->count < LETTERS_WHEN_BEHIND) {
        outbox->status = add(outbox, &outbox->ready, text);
        return;
    }
    outbox->bytes += text->text.length - last->text->text.length;
    shared_text_release(last->text);
    last->text = shared_text_hold(text);
}

const SharedText *outbox_peek(const Outbox *outbox, const Feed *feed) {
    const Letter *letter = STAILQ_FIRST(&outbox->ready);
    if (letter)
        return letter->text;
    letter = STAILQ_FIRST(&outbox->held);
    return letter && feed_has_reached(feed, letter->mark) ? letter->text : NULL;
}

SharedText *outbox_take(Outbox *outbox) {
    Letters *letters = STAILQ_EMPTY(&outbox->ready) ? &outbox->held : &outbox->ready;
    Letter *letter = STAILQ_FIRST(letters);
    STAILQ_REMOVE_HEAD(letters, link);
    if (letter == outbox->status)
        outbox->status = NULL;
    SharedText *text = letter->text;
    free(letter);
    outbox->count--;
    outbox->bytes -= text->text.length;
    return text;
}
