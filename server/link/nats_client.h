// One connection to NATS at a time, through the official client library. Any call may block, and
// all come from one thread.
//
// A failure is ERROR_NOT_FOUND if NATS cannot be reached, and another code if it will not have us.
#pragma once

#include "link/nats_settings.h"
#include "system/wakeup.h"

typedef struct NatsClient NatsClient;

// It is called on the library's threads, at any time until the client has been destroyed.
typedef struct NatsReceiver {
    void (*receive)(void *context, const char *bytes, size_t length);
    // Nobody had subscribed to a message that named this subject for replies. May be NULL.
    void (*unheard)(void *context);
    void *context;
} NatsReceiver;

// A process has at most one. `changed` is called when the connection ends or is denied something.
NatsClient *nats_client_create(const NatsSettings *settings, const char *name, Notify changed,
                               Error *error);
void nats_client_destroy(NatsClient *client);

// The URL outlives the connection. Disconnect even if it fails.
bool nats_client_connect(NatsClient *client, const char *url, Error *error);
void nats_client_disconnect(NatsClient *client);
bool nats_client_is_connected(const NatsClient *client);
size_t nats_client_max_payload(const NatsClient *client);

// At most twice for a connection.
bool nats_client_subscribe(NatsClient *client, const char *subject, NatsReceiver *receiver,
                           Error *error);
// `reply` may be NULL. A message that cannot be sent is dropped.
void nats_client_publish(NatsClient *client, const char *subject, const char *reply,
                         const char *bytes, size_t length);
// Waits for NATS to have dealt with all that was sent, and fails if it has denied any of it.
bool nats_client_flush(NatsClient *client, int timeout_ms, Error *error);
// Fails if NATS has denied this connection a subject.
bool nats_client_check_permissions(const NatsClient *client, Error *error);
