// Queries on their way to the server.
#include "relay/forwarder.h"

#include "base/memory.h"
#include "relay/records.h"

#include <stdlib.h>
#include <string.h>

struct Forwarder {
    Map by_id, by_asker;
    int64_t last_id;
};

typedef struct Forwarded {
    int64_t id;
    Asker asker;
} Forwarded;

Forwarder *forwarder_create(void) {
    Forwarder forwarder = {.by_id = map_make(sizeof(int64_t)),
                           .by_asker = map_make(sizeof(uint64_t))};
    return memory_copy(&forwarder, sizeof forwarder);
}

void forwarder_destroy(Forwarder *forwarder) {
    map_free(&forwarder->by_id);
    map_free(&forwarder->by_asker);
    free(forwarder);
}

void forwarder_ask(Forwarder *forwarder, Link *link, const Query *query, const char *token,
                   Asker asker) {
    Forwarded *forwarded =
        memory_copy(&(Forwarded){++forwarder->last_id, asker}, sizeof *forwarded);
    map_put(&forwarder->by_id, &forwarded->id, forwarded);
    map_put(&forwarder->by_asker, &(uint64_t){(uintptr_t)asker.context}, forwarded);
    Record record = {RECORD_QUERY, forwarded->id, token != NULL, (const char *)query,
                     sizeof *query};
    link_extend(link, link_put(link, record), token, token ? strlen(token) : 0);
}

static Asker forget(Forwarder *forwarder, Forwarded *forwarded) {
    Asker asker = forwarded->asker;
    map_remove(&forwarder->by_id, &forwarded->id);
    map_remove(&forwarder->by_asker, &(uint64_t){(uintptr_t)asker.context});
    free(forwarded);
    return asker;
}

void forwarder_cancel(Forwarder *forwarder, Link *link, const void *asker_context) {
    Forwarded *forwarded = map_get(&forwarder->by_asker, &(uint64_t){(uintptr_t)asker_context});
    link_put(link, (Record){.kind = RECORD_CANCEL, .id = forwarded->id});
    forget(forwarder, forwarded);
}

bool forwarder_take(Forwarder *forwarder, Record record) {
    Forwarded *forwarded = map_get(&forwarder->by_id, &record.id);
    bool has_body = record.number;
    Error error;
    if (!has_body && !record_take_error(&record, &error))
        return false;
    if (!forwarded)
        return true; // it has been cancelled meanwhile
    Asker asker = forget(forwarder, forwarded);
    Buffer body = {0};
    buffer_append(&body, record.bytes, record.length);
    asker.answer(asker.context, has_body ? &body : NULL, has_body ? NULL : &error);
    buffer_free(&body);
    return true;
}

void forwarder_fail(Forwarder *forwarder, const Error *error) {
    for (Forwarded *forwarded; (forwarded = map_next(&forwarder->by_id, &(size_t){0}));) {
        Asker asker = forget(forwarder, forwarded);
        asker.answer(asker.context, NULL, error);
    }
}
