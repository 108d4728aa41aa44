// A downlink: all that the server keeps for one relay.
#pragma once

#include "gateway/direct.h"
#include "relay/remote.h"

typedef struct Downlink Downlink;

// It takes the link over, and begins by naming the site's boards.
Downlink *downlink_create(Link *link, const RemotesConfig *config, Direct *direct);
// Ends its connections and queries.
void downlink_destroy(Downlink *downlink);

void downlink_take_packet(Downlink *downlink, const Packet *packet);
void downlink_work(Downlink *downlink);
int64_t downlink_deadline_ns(const Downlink *downlink);
// Why it must be destroyed, or NULL.
const char *downlink_failure(const Downlink *downlink);

// As a NameWatcher.
void downlink_note_board(void *downlink, const char *name, bool exists);
// Tells the relay that the server is stopping, and takes nothing more from it.
void downlink_say_goodbye(Downlink *downlink);
size_t downlink_count_connections(const Downlink *downlink);
