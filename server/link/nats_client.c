// The NATS client library, as Lifeboard sets it up, and its errors in words for a host.
//
// Its own reconnecting is off: it would send stale messages afterwards, does not tell why it fails,
// and gives up for good on some errors.
#include "link/nats_client.h"

#include "base/memory.h"

#include <assert.h>
#include <nats/nats.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    CONNECT_TIMEOUT_MS = 1000,
    // A silent NATS is left for the next of its cluster before the links count as lost.
    PING_INTERVAL_MS = 1000,
    MAX_UNANSWERED_PINGS = 2,
    WRITE_TIMEOUT_MS = 3000,
};

struct NatsClient {
    natsOptions *options;
    char *creds_path; // or NULL
    Notify changed;
    const char *host;
    natsConnection *connection;
    natsSubscription *subscriptions[2];
    size_t subscription_count;
    atomic_bool was_denied;
};

// The library's account of this thread's last error, less its place in the library's source.
static const char *describe(natsStatus status) {
    natsStatus last;
    const char *text = nats_GetLastError(&last);
    if (!text || last != status)
        return natsStatus_GetText(status);
    const char *end_of_place = text[0] == '(' ? strstr(text, "): ") : NULL;
    return end_of_place ? end_of_place + strlen("): ") : text;
}

// NULL if waiting may be enough.
static const char *remedy(natsStatus status) {
    switch (status) {
    case NATS_NO_SERVER:
    case NATS_TIMEOUT:
    case NATS_IO_ERROR:
    case NATS_SYS_ERROR: // such as a name that is not known yet
    case NATS_CONNECTION_CLOSED:
    case NATS_CONNECTION_DISCONNECTED:
        return NULL;
    case NATS_CONNECTION_AUTH_FAILED:
        return "check the password or token in --nats, or --nats-creds";
    case NATS_NOT_PERMITTED:
        return "check --nats-site, and this user's permissions in NATS";
    case NATS_SECURE_CONNECTION_WANTED:
        return "turn TLS on in NATS, or use nats:// and no TLS files";
    case NATS_SSL_ERROR:
        return "check --nats-ca-file, --nats-cert and the host's name in --nats";
    case NATS_PROTOCOL_ERROR:
        return "check that this is NATS, and whether it wants another --nats-cert";
    default:
        return "check --nats and --nats-creds";
    }
}

static bool refuse(const NatsClient *client, natsStatus status, const char *advice, Error *error) {
    return error_set(error, ERROR_FORBIDDEN, "cannot use NATS at %s (%s); %s", client->host,
                     describe(status), advice);
}

static bool check(const NatsClient *client, natsStatus status, Error *error) {
    if (status == NATS_OK)
        return true;
    if (!remedy(status))
        return error_set(error, ERROR_NOT_FOUND, "cannot reach NATS at %s (%s)", client->host,
                         describe(status));
    return refuse(client, status, remedy(status), error);
}

static void on_message(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                       void *context) {
    (void)connection, (void)subscription;
    const NatsReceiver *receiver = context;
    int length = natsMsg_GetDataLength(message);
    if (length > 0)
        receiver->receive(receiver->context, natsMsg_GetData(message), (size_t)length);
    else if (receiver->unheard && natsMsg_IsNoResponders(message))
        receiver->unheard(receiver->context);
    natsMsg_Destroy(message);
}

static void on_closed(natsConnection *connection, void *context) {
    (void)connection;
    notify_call(((NatsClient *)context)->changed);
}

// Any other error loses messages or the connection, and our callers expect both.
static void on_error(natsConnection *connection, natsSubscription *subscription, natsStatus status,
                     void *context) {
    (void)connection, (void)subscription;
    NatsClient *client = context;
    if (status == NATS_NOT_PERMITTED) {
        client->was_denied = true;
        notify_call(client->changed);
    }
}

// The library's own reader cannot take Windows' line ends. The file is read for each connection,
// so that it can be renewed.
static natsStatus read_creds(const NatsClient *client, NatsCreds *creds, char **message) {
    Error error;
    if (nats_creds_read(client->creds_path, creds, &error))
        return NATS_OK;
    *message = memory_copy(error.message, strlen(error.message));
    return NATS_ERR;
}

static natsStatus give_jwt(char **jwt, char **message, void *client) {
    NatsCreds creds;
    natsStatus status = read_creds(client, &creds, message);
    if (status == NATS_OK)
        *jwt = memory_copy(creds.jwt, strlen(creds.jwt));
    buffer_free(&creds.text);
    return status;
}

// A NATS that takes no credentials files sends no nonce.
static natsStatus give_signature(char **message, unsigned char **signature, int *length,
                                 const char *nonce, void *client) {
    NatsCreds creds;
    natsStatus status = read_creds(client, &creds, message);
    if (status == NATS_OK)
        status = nats_Sign(creds.seed, nonce ? nonce : "none", signature, length);
    buffer_free(&creds.text);
    return status;
}

static natsStatus set_options(NatsClient *client, const NatsSettings *settings, const char *name) {
    natsOptions *options = client->options;
    natsOptions_SetName(options, name);
    natsOptions_SetAllowReconnect(options, false);
    natsOptions_SetNoEcho(options, true);
    natsOptions_SetSendAsap(options, true);
    natsOptions_SetTimeout(options, CONNECT_TIMEOUT_MS);
    natsOptions_SetWriteDeadline(options, WRITE_TIMEOUT_MS);
    natsOptions_SetPingInterval(options, PING_INTERVAL_MS);
    natsOptions_SetMaxPingsOut(options, MAX_UNANSWERED_PINGS);
    natsOptions_SetClosedCB(options, on_closed, client);
    natsOptions_SetErrorHandler(options, on_error, client);
    if (settings->creds) {
        client->creds_path = memory_copy(settings->creds, strlen(settings->creds));
        natsOptions_SetUserCredentialsCallbacks(options, give_jwt, client, give_signature, client);
    }

    // Version 3.4 takes no notice of tls://, and would send the password in the clear.
    natsStatus status = natsOptions_SetSecure(options, nats_settings_want_tls(settings));
    if (status == NATS_OK && settings->ca_file)
        status = natsOptions_LoadCATrustedCertificates(options, settings->ca_file);
    if (status == NATS_OK && settings->cert)
        status = natsOptions_LoadCertificatesChain(options, settings->cert, settings->key);
    return status;
}

NatsClient *nats_client_create(const NatsSettings *settings, const char *name, Notify changed,
                               Error *error) {
    NatsClient *client = memory_alloc(sizeof *client);
    client->changed = changed;
    natsStatus status = natsOptions_Create(&client->options);
    if (status == NATS_OK)
        status = set_options(client, settings, name);
    if (status == NATS_OK)
        return client;
    error_format(error, ERROR_BAD_REQUEST, "cannot set up NATS (%s)%s", describe(status),
                 status == NATS_SSL_ERROR ? "; check --nats-ca-file, --nats-cert and --nats-key"
                                          : "");
    nats_client_destroy(client);
    return NULL;
}

void nats_client_destroy(NatsClient *client) {
    natsOptions_Destroy(client->options);
    nats_CloseAndWait(0); // for its threads, which may be in our callbacks
    // Left closed, version 3.4 would at exit free a table of OpenSSL's, which OpenSSL frees too.
    nats_Open(-1);
    free(client->creds_path);
    free(client);
}

bool nats_client_connect(NatsClient *client, const char *url, Error *error) {
    client->host = nats_url_host(url);
    client->was_denied = false;
    natsStatus status = natsOptions_SetURL(client->options, url);
    if (status == NATS_OK)
        status = natsConnection_Connect(&client->connection, client->options);
    // In TLS 1.3, NATS refuses a certificate by closing after the handshake. By chance, that shows
    // as an empty answer or as a failed SSL_read or SSL_write.
    if (status == NATS_IO_ERROR && strstr(describe(status), "SSL_"))
        return refuse(client, status, "check whether it wants another --nats-cert", error);
    return check(client, status, error);
}

void nats_client_disconnect(NatsClient *client) {
    natsConnection_Destroy(client->connection);
    client->connection = NULL;
    while (client->subscription_count > 0)
        natsSubscription_Destroy(client->subscriptions[--client->subscription_count]);
}

bool nats_client_is_connected(const NatsClient *client) {
    return !natsConnection_IsClosed(client->connection);
}

size_t nats_client_max_payload(const NatsClient *client) {
    return (size_t)natsConnection_GetMaxPayload(client->connection);
}

bool nats_client_subscribe(NatsClient *client, const char *subject, NatsReceiver *receiver,
                           Error *error) {
    assert(client->subscription_count < ARRAY_LENGTH(client->subscriptions));
    natsStatus status = natsConnection_Subscribe(&client->subscriptions[client->subscription_count],
                                                 client->connection, subject, on_message, receiver);
    client->subscription_count += status == NATS_OK;
    return check(client, status, error);
}

void nats_client_publish(NatsClient *client, const char *subject, const char *reply,
                         const char *bytes, size_t length) {
    if (reply)
        natsConnection_PublishRequest(client->connection, subject, reply, bytes, (int)length);
    else
        natsConnection_Publish(client->connection, subject, bytes, (int)length);
}

bool nats_client_flush(NatsClient *client, int timeout_ms, Error *error) {
    if (!check(client, natsConnection_FlushTimeout(client->connection, timeout_ms), error))
        return false;
    // The call to on_error() may be yet to come.
    const char *text;
    if (natsConnection_GetLastError(client->connection, &text) == NATS_NOT_PERMITTED)
        client->was_denied = true;
    return nats_client_check_permissions(client, error);
}

bool nats_client_check_permissions(const NatsClient *client, Error *error) {
    return check(client, client->was_denied ? NATS_NOT_PERMITTED : NATS_OK, error);
}
