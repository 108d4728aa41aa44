// An outbox's two queues.
#include "gateway/outbox.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    TEXTS_WHEN_BEHIND = 32
};

struct Queued {
    STAILQ_ENTRY(Queued) link;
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

static Queued *add(Outbox *outbox, QueuedList *list, SharedText *text) {
    Queued *queued = memory_alloc(sizeof *queued);
    queued->text = shared_text_hold(text);
    STAILQ_INSERT_TAIL(list, queued, link);
    outbox->count++;
    outbox->bytes += text->text.length;
    return queued;
}

void outbox_add(Outbox *outbox, SharedText *text, FeedMark mark) {
    add(outbox, mark.pan_serial ? &outbox->held : &outbox->ready, text)->mark = mark;
}

void outbox_add_status(Outbox *outbox, SharedText *text) {
    Queued *last = outbox->status;
    if (!last || outbox->count < TEXTS_WHEN_BEHIND) {
        outbox->status = add(outbox, &outbox->ready, text);
        return;
    }
    outbox->bytes += text->text.length - last->text->text.length;
    shared_text_release(last->text);
    last->text = shared_text_hold(text);
}

bool outbox_has_text(const Outbox *outbox, const Feed *feed) {
    const Queued *held = STAILQ_FIRST(&outbox->held);
    return !STAILQ_EMPTY(&outbox->ready) || (held && feed_has_reached(feed, held->mark));
}

SharedText *outbox_take(Outbox *outbox) {
    QueuedList *list = STAILQ_EMPTY(&outbox->ready) ? &outbox->held : &outbox->ready;
    Queued *queued = STAILQ_FIRST(list);
    STAILQ_REMOVE_HEAD(list, link);
    if (queued == outbox->status)
        outbox->status = NULL;
    SharedText *text = queued->text;
    free(queued);
    outbox->count--;
    outbox->bytes -= text->text.length;
    return text;
}
