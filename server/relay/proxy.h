// A proxy: what stands for a connection's session on a relay. It passes the connection's messages
// to the server, and makes the calls to its peer that the server's records stand for.
#pragma once

#include "relay/replica.h"

typedef struct Proxies Proxies; // all that a relay has
typedef struct Proxy Proxy;

Proxies *proxies_create(Replicas *replicas, Clock clock);
// Each has been destroyed by now.
void proxies_destroy(Proxies *all);
void proxies_set_link(Proxies *all, Link *link);
void proxies_close_all(Proxies *all, CloseCode code, const char *reason);
// The same, and forgets the link.
void proxies_cut_off(Proxies *all, CloseCode code, const char *reason);
// Stops reading, and has the server close each connection once it has been answered.
void proxies_drain(Proxies *all);

// Takes a record about connections. False if it makes no sense.
bool proxies_take(Proxies *all, Record record);

// There must be a link.
Proxy *proxy_create(Proxies *all, const BoardKey *board, Address address, const Peer *peer,
                    void *connection);
void proxy_destroy(Proxy *proxy);
void proxy_take(Proxy *proxy, Piece piece);
