// A client: one connection to a server, used a step at a time.
#pragma once

#include "net/url.h"

typedef struct Client Client;

typedef struct ClientConfig {
    Url url;                 // of the page
    const char *pinned_cert; // for TLS: the one certificate to accept, or NULL
    const char *ca_file;     // or else the authorities to trust, or NULL for the system's
} ClientConfig;

// Fetches a route such as "healthz" into an empty buffer.
bool client_get(const ClientConfig *config, const char *route, int *status, Buffer *body,
                Error *error);

// Opens the WebSocket. Until it is closed, SIGINT and SIGTERM only interrupt client_receive().
Client *client_open(const ClientConfig *config, Error *error);
void client_close(Client *client);

// Takes the text over. It goes out during client_receive().
void client_send(Client *client, Buffer text);

// Waits for the next message, and puts it in an empty buffer. After a signal the error is
// ERROR_CANCELLED, and the connection can still be used.
bool client_receive(Client *client, Buffer *message, Error *error);
