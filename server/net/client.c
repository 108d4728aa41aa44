// A client: one connection to a server, on a libwebsockets loop of its own.
#include "net/client.h"

#include "base/memory.h"
#include "base/number.h"
#include "net/dial.h"
#include "net/signals.h"
#include "net/tls.h"
#include "system/clock.h"
#include "system/limits.h"

#include <libwebsockets.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

#define MAX_RECEIVED_BYTES GIB

enum {
    HANDSHAKE_SECONDS = 10,
};

typedef struct Queued {
    STAILQ_ENTRY(Queued) link;
    Buffer text;
} Queued;

typedef STAILQ_HEAD(Queue, Queued) Queue;

struct Client {
    Url url;
    struct lws_context *context;
    struct lws *wsi; // NULL once it is gone
    SSL_CTX *tls;
    int signals; // a descriptor

    int64_t begun_ns;
    bool is_open;
    int status;    // of HTTP
    Error failure; // the first one
    Queue outgoing, incoming;
    size_t sent;    // of the first outgoing message
    Buffer partial; // an incoming message, or the body
    unsigned char scratch[LWS_PRE + FRAGMENT_BYTES];
};

static void enqueue(Queue *queue, Buffer text) {
    Queued *queued = memory_alloc(sizeof *queued);
    queued->text = text;
    STAILQ_INSERT_TAIL(queue, queued, link);
}

static Buffer dequeue(Queue *queue) {
    Queued *queued = STAILQ_FIRST(queue);
    STAILQ_REMOVE_HEAD(queue, link);
    Buffer text = queued->text;
    free(queued);
    return text;
}

static void free_queue(Queue *queue) {
    while (!STAILQ_EMPTY(queue)) {
        Buffer text = dequeue(queue);
        buffer_free(&text);
    }
}

#define note_failure(client, ...)                                                                  \
    ((client)->failure.code ? (void)0                                                              \
                            : error_format(&(client)->failure, ERROR_STORAGE, __VA_ARGS__))

static int64_t now_ns(void) {
    Clock clock = clock_system();
    return clock_now_ns(&clock);
}

static void note_refusal(Client *client, const char *cause) {
    const Url *url = &client->url;
    if (client->status == 429 || client->status == 503)
        note_failure(client, "%s has no room for another connection (HTTP %d); try again later",
                     url->host, client->status);
    else if (client->status)
        note_failure(client, "%s answered HTTP %d for %sws; give --url the address of the page",
                     url->host, client->status, url->path);
    else if (now_ns() - client->begun_ns >= HANDSHAKE_SECONDS * SECOND_NS)
        note_failure(client,
                     "%s, port %d, has not answered in %d s; see whether the server is stuck",
                     url->host, url->port, HANDSHAKE_SECONDS);
    else
        note_failure(client, "%s, port %d, does not answer as a board (%s); check --url%s",
                     url->host, url->port, cause ? cause : "it hung up",
                     url->secure ? ", which may need http://" : ", which may need https://");
}

static int write_fragment(Client *client) {
    const Queued *queued = STAILQ_FIRST(&client->outgoing);
    if (!queued)
        return 0;
    size_t length = number_min(queued->text.length - client->sent, FRAGMENT_BYTES);
    unsigned char *bytes =
        memcpy(client->scratch + LWS_PRE, queued->text.data + client->sent, length);
    bool first = client->sent == 0;
    client->sent += length;
    bool last = client->sent == queued->text.length;
    if (last) {
        Buffer text = dequeue(&client->outgoing);
        buffer_free(&text);
        client->sent = 0;
    }
    lws_callback_on_writable(client->wsi);
    return lws_write(client->wsi, bytes, length, lws_write_ws_flags(LWS_WRITE_TEXT, first, last)) <
                   0
               ? -1
               : 0;
}

static int receive(Client *client, const void *bytes, size_t length, bool last) {
    if (client->partial.length + length > MAX_RECEIVED_BYTES) {
        note_failure(client, "the server sent a message of over %zu GiB", MAX_RECEIVED_BYTES / GIB);
        return -1;
    }
    buffer_append(&client->partial, bytes, length);
    if (last) {
        enqueue(&client->incoming, client->partial);
        client->partial = (Buffer){0};
    }
    return 0;
}

static int dispatch(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                    size_t length) {
    Client *client = wsi ? lws_context_user(lws_get_context(wsi)) : NULL;
    if (!client)
        return 0;
    switch (reason) {
    case LWS_CALLBACK_OPENSSL_PERFORM_SERVER_CERT_VERIFICATION:
        if (!length)
            note_failure(client,
                         "cannot trust the certificate of %s: %s; use a name that it is for, and "
                         "--ca-file if it has a private authority",
                         client->url.host,
                         X509_verify_cert_error_string(X509_STORE_CTX_get_error(user)));
        return 0;
    case LWS_CALLBACK_ESTABLISHED_CLIENT_HTTP:
        client->status = (int)lws_http_client_http_response(wsi);
        return 0;
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        client->is_open = true;
        return 0;
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return write_fragment(client);
    case LWS_CALLBACK_CLIENT_RECEIVE:
        return receive(client, in, length, lws_is_final_fragment(wsi));
    case LWS_CALLBACK_RECEIVE_CLIENT_HTTP:
        return lws_http_client_read(wsi, &(char *){(char *)client->scratch + LWS_PRE},
                                    &(int){FRAGMENT_BYTES});
    case LWS_CALLBACK_RECEIVE_CLIENT_HTTP_READ:
        return receive(client, in, length, false);
    case LWS_CALLBACK_COMPLETED_CLIENT_HTTP:
        return receive(client, "", 0, true);
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        if (length > 2)
            note_failure(client, "the server closed the connection: %.*s", (int)length - 2,
                         (const char *)in + 2);
        return 0;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
    case LWS_CALLBACK_CLOSED_CLIENT_HTTP:
    case LWS_CALLBACK_CLIENT_CLOSED:
        if (client->is_open)
            note_failure(client, "the connection to the server was lost");
        else
            note_refusal(client, reason == LWS_CALLBACK_CLIENT_CONNECTION_ERROR ? in : NULL);
        client->wsi = NULL;
        lws_cancel_service(lws_get_context(wsi)); // a timeout comes just before the library waits
        return 0;
    default:
        return 0;
    }
}

static const struct lws_protocols protocols[] = {
    {.name = "lifeboard", .callback = dispatch, .rx_buffer_size = FRAGMENT_BYTES},
    {.name = NULL},
};

static const lws_retry_bo_t pings = {.secs_since_valid_ping = 30, .secs_since_valid_hangup = 120};

static bool start_library(Client *client) {
    struct lws_context_creation_info info = {
        .options = client->tls ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0,
        .user = client,
        .protocols = protocols,
        .port = CONTEXT_PORT_NO_LISTEN,
        .uid = -1,
        .gid = -1,
        .alpn = "http/1.1",
        .provided_client_ssl_ctx = client->tls,
        .http_proxy_address = "", // or it would send the token to $http_proxy, even for localhost
        .fd_limit_per_thread = 16,
        .pt_serv_buf_size = FRAGMENT_BYTES,
        .timeout_secs = HANDSHAKE_SECONDS,
        .retry_and_idle_policy = &pings,
    };
    lws_set_log_level(0, NULL);
    client->context = lws_create_context(&info);
    if (!client->context)
        return false;
    // A signal then ends lws_service(). The library closes what it adopts, so it gets a copy.
    lws_sock_file_fd_type copy = {.filefd = dup(client->signals)};
    return copy.filefd >= 0 &&
           lws_adopt_descriptor_vhost(lws_get_vhost_by_name(client->context, "default"),
                                      LWS_ADOPT_RAW_FILE_DESC, copy, NULL, NULL);
}

// With no method, it is a WebSocket.
static void begin_request(Client *client, const char *address, const char *method,
                          const char *route) {
    Buffer host = {0};
    Buffer path = {0};
    url_append_authority(&host, &client->url);
    buffer_printf(&path, "%s%s", client->url.path, route);
    int tls_flags = LCCSCF_USE_SSL | LCCSCF_SKIP_SERVER_CERT_HOSTNAME_CHECK; // tls.c checks it
    struct lws_client_connect_info info = {
        .context = client->context,
        .address = address,
        .port = client->url.port,
        .ssl_connection = (client->tls ? tls_flags : 0) | LCCSCF_HTTP_NO_FOLLOW_REDIRECT,
        .host = host.data,
        .path = path.data,
        .method = method,
        .alpn = "http/1.1",
        .local_protocol_name = protocols[0].name,
    };
    client->wsi = lws_client_connect_via_info(&info);
    if (!client->wsi)
        note_refusal(client, NULL);
    buffer_free(&host);
    buffer_free(&path);
}

static Client *create(const ClientConfig *config, const char *method, const char *route,
                      Error *error) {
    char address[URL_HOST_SIZE];
    if (!dial(&config->url, address, error))
        return NULL;
    Client *client = memory_alloc(sizeof *client);
    client->url = config->url;
    client->begun_ns = now_ns();
    STAILQ_INIT(&client->outgoing);
    STAILQ_INIT(&client->incoming);

    client->signals = signals_open(error);
    bool ok = client->signals >= 0;
    if (ok && config->url.secure) {
        client->tls =
            tls_make_client_context(config->url.host, config->pinned_cert, config->ca_file, error);
        ok = client->tls;
    }
    if (ok &&
        (start_library(client) || error_set(error, ERROR_STORAGE, "libwebsockets did not start"))) {
        begin_request(client, address, method, route);
        return client;
    }
    client_close(client);
    return NULL;
}

static bool run_once(Client *client, Error *error) {
    if (!client->failure.code && lws_service(client->context, 0) < 0)
        note_failure(client, "libwebsockets gave up");
    if (signals_take(client->signals))
        return error_set(error, ERROR_CANCELLED, "interrupted");
    // Messages that came before the failure are still delivered.
    *error = client->failure;
    return !client->failure.code || !STAILQ_EMPTY(&client->incoming);
}

bool client_get(const ClientConfig *config, const char *route, int *status, Buffer *body,
                Error *error) {
    Client *client = create(config, "GET", route, error);
    if (!client)
        return false;
    bool ok = client_receive(client, body, error);
    *status = client->status;
    client_close(client);
    return ok;
}

Client *client_open(const ClientConfig *config, Error *error) {
    Client *client = create(config, NULL, "ws", error);
    while (client && !client->is_open) {
        if (!run_once(client, error)) {
            client_close(client);
            return NULL;
        }
    }
    return client;
}

void client_close(Client *client) {
    if (!client)
        return;
    if (client->context)
        lws_context_destroy(client->context);
    SSL_CTX_free(client->tls);
    if (client->signals >= 0)
        close(client->signals);
    signals_restore();
    free_queue(&client->outgoing);
    free_queue(&client->incoming);
    buffer_free(&client->partial);
    free(client);
}

void client_send(Client *client, Buffer text) {
    enqueue(&client->outgoing, text);
    if (client->wsi)
        lws_callback_on_writable(client->wsi);
}

bool client_receive(Client *client, Buffer *message, Error *error) {
    while (STAILQ_EMPTY(&client->incoming))
        if (!run_once(client, error))
            return false;
    *message = dequeue(&client->incoming);
    return true;
}
