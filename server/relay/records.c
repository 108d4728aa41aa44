// What more than one kind of record holds.
#include "relay/records.h"

#include <stdio.h>

BoardKey board_key(const char *name) {
    BoardKey key = {0};
    snprintf(key.name, BOARD_NAME_SIZE, "%s", name);
    return key;
}

void record_add_error(Link *link, uint64_t mark, const Error *error) {
    // What follows its message may never have been set.
    Error copy = {.code = error->code,
                  .retry_ms = error->code == ERROR_RATE_LIMITED ? error->retry_ms : 0};
    snprintf(copy.message, sizeof copy.message, "%s", error->message);
    link_extend(link, mark, &copy, sizeof copy);
}

bool record_take_error(Record *record, Error *error) {
    if (!record_take(record, error, sizeof *error))
        return false;
    error->message[sizeof error->message - 1] = '\0';
    return error->code < ERROR_CODE_COUNT;
}

// Any bytes make one of these, which is not so of a bool.
typedef struct SentPan {
    View view;
    uint8_t is_packed, paced, presence, states;
} SentPan;

void record_add_pan(Link *link, uint64_t mark, Pan pan) {
    SentPan sent = {pan.view, pan.encoding == ENCODING_PACKED, pan.paced, pan.presence, pan.states};
    link_extend(link, mark, &sent, sizeof sent);
}

bool record_take_pan(Record *record, Pan *pan) {
    SentPan sent;
    if (!record_take(record, &sent, sizeof sent))
        return false;
    *pan = (Pan){.view = sent.view,
                 .encoding = sent.is_packed ? ENCODING_PACKED : ENCODING_CELLS,
                 .paced = sent.paced,
                 .presence = sent.presence,
                 .states = sent.states};
    return watch_view_is_possible(pan->view);
}
