// Answering queries from this process's site.
#pragma once

#include "gateway/query.h"
#include "site/site.h"

typedef struct Queries Queries;

Queries *queries_create(Site *site, Limiter *limiter);
// Each has been answered or cancelled by now.
void queries_destroy(Queries *all);

// As those of a Backend.
void queries_ask(Queries *all, const Query *query, const char *token, Asker asker);
void queries_cancel(Queries *all, const void *asker_context);
