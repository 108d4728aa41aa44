// What goes out on a connection, and its end.
//
// A message that has begun is finished first. Then come the outbox's texts, and last a new frame.
// Frames and long messages wait for the bandwidth. Only sender_destroy() frees a sender; everything
// else that ends a connection marks it as closing.
#pragma once

#include "gateway/metrics.h"
#include "gateway/transport.h"
#include "room/peer.h"

typedef struct Senders Senders; // what all of the process's have in common
typedef struct Sender Sender;

typedef struct SendersConfig {
    Transport transport;
    Counters *counters;
    Clock clock;
    Log log;
    size_t max_bandwidth;
} SendersConfig;

Senders *senders_create(const SendersConfig *config);
void senders_destroy(Senders *all);
void senders_work(Senders *all);
int64_t senders_deadline_ns(const Senders *all);
void senders_close_all(Senders *all, CloseCode code, const char *reason);
size_t senders_unsent_bytes(const Senders *all);

Sender *sender_create(Senders *all, void *socket, Address address);
// It has left its audience by now. Returns how many bytes of bandwidth it owed.
size_t sender_destroy(Sender *sender);
// Whose `connection` is a Sender. Its close sends what is ready first, and it pauses reading while
// the connection has much that is unanswered or unsent.
const Peer *sender_peer(void);

// As gateway_next_output().
Output sender_next_output(Sender *sender, char *bytes);
