// A remote: the server's end of a connection that is at a relay. It has a session like any other
// connection, and is that session's peer.
#pragma once

#include "gateway/session.h"
#include "link/link.h"
#include "site/site.h"

typedef struct Remotes Remotes; // those of one relay

// What it points to outlives the remotes.
typedef struct RemotesConfig {
    Site *site;
    Receivers *receivers;
    Limiter *limiter;
} RemotesConfig;

Remotes *remotes_create(const RemotesConfig *config, Link *link);
// Ends every session.
void remotes_destroy(Remotes *all);

// Takes a record about connections or replicas. False if it makes no sense.
bool remotes_take(Remotes *all, Record record);
// Does what a peer may not do at once. Call it before the link's work.
void remotes_work(Remotes *all);
bool remotes_have_work(const Remotes *all);
size_t remotes_count(const Remotes *all);
