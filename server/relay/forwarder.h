// The forwarder: a relay's queries, which the server answers.
#pragma once

#include "gateway/query.h"
#include "link/link.h"

typedef struct Forwarder Forwarder;

Forwarder *forwarder_create(void);
// Each has been answered or cancelled by now.
void forwarder_destroy(Forwarder *forwarder);

// As those of a Backend.
void forwarder_ask(Forwarder *forwarder, Link *link, const Query *query, const char *token,
                   Asker asker);
void forwarder_cancel(Forwarder *forwarder, Link *link, const void *asker_context);

// Takes an answer. False if it makes no sense.
bool forwarder_take(Forwarder *forwarder, Record record);
// Answers all that wait with the error.
void forwarder_fail(Forwarder *forwarder, const Error *error);
