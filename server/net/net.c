// Sets libwebsockets up, and hands its callbacks to the files that deal with them.
#include "net/private.h"

#include "base/memory.h"
#include "base/number.h"
#include "net/http.h"
#include "system/machine.h"

#include <stdlib.h>

static int dispatch(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                    size_t length) {
    if (reason == LWS_CALLBACK_OPENSSL_LOAD_EXTRA_SERVER_VERIFY_CERTS) {
        Net *net = lws_context_user(lws_get_context(wsi));
        certificate_install(&net->certificate, user);
        return 0;
    }

    // For other reasons than these, `wsi` may be only a stand-in.
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return routes_answer(lws_get_opaque_user_data(wsi), in) ? 0 : -1;
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return http_write(lws_get_opaque_user_data(wsi)) ? 0 : -1;
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return websocket_confirm(lws_get_opaque_user_data(wsi), in) ? 0 : -1;
    case LWS_CALLBACK_ESTABLISHED:
        return websocket_open(lws_get_opaque_user_data(wsi)) ? 0 : -1;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return websocket_write(lws_get_opaque_user_data(wsi)) ? 0 : -1;
    case LWS_CALLBACK_RECEIVE:
        websocket_receive(lws_get_opaque_user_data(wsi), in, length);
        return 0;
    case LWS_CALLBACK_RECEIVE_PONG:
        ((Socket *)lws_get_opaque_user_data(wsi))->unanswered_pings = 0;
        return 0;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        loop_begin_closing(lws_get_opaque_user_data(wsi));
        return 0;
    case LWS_CALLBACK_WSI_DESTROY:
        // The one callback that comes exactly once, however far the socket got.
        if (lws_get_opaque_user_data(wsi))
            socket_free(lws_get_opaque_user_data(wsi));
        return 0;
    default:
        return 0;
    }
}

// The library's pings are off: it keeps a timer for each in a sorted list, which is too slow for
// thousands. sockets_sweep() sends ours.
static const lws_retry_bo_t no_pings = {.secs_since_valid_hangup = 0};

static bool start_library(Net *net) {
    net->protocols[0] = (struct lws_protocols){
        .name = "lifeboard",
        .callback = dispatch,
        // Version 4.3.3 hangs up if a TLS record, of up to 16 KiB, takes ten reads.
        .rx_buffer_size = net->config.tls_cert ? 2 * SOCKET_READ_BYTES : SOCKET_READ_BYTES,
        .tx_packet_size = FRAGMENT_BYTES,
    };
    struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .user = net,
        .protocols = net->protocols,
        .port = CONTEXT_PORT_NO_LISTEN_SERVER, // listener.c says why
        .uid = -1,
        .gid = -1,
        .alpn = "http/1.1", // WebSockets over HTTP/2 would skip websocket_confirm()
        .max_http_header_data = MAX_HEADER_BYTES,
        .retry_and_idle_policy = &no_pings,
    };
    if (net->config.tls_cert)
        info.options |=
            LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT | LWS_SERVER_OPTION_CREATE_VHOST_SSL_CTX;

    lws_set_log_level(0, NULL);
    net->context = lws_create_context(&info);
    net->vhost = net->context ? lws_create_vhost(net->context, &info) : NULL;
    return net->vhost && lws_service(net->context, -1) >= 0; // which ends its start-up
}

Capacity net_reserve_descriptors(size_t max_clients) {
    size_t wanted = max_clients + MAX_HTTP_SOCKETS + RESERVED_DESCRIPTORS;
    size_t limit = machine_set_descriptor_limit(wanted);
    if (limit >= wanted)
        return (Capacity){.clients = max_clients, .http_sockets = MAX_HTTP_SOCKETS};

    int64_t sockets = number_max((int64_t)limit - RESERVED_DESCRIPTORS, 2);
    int64_t for_http = number_min(sockets / 8 + 1, MAX_HTTP_SOCKETS);
    int64_t clients = number_min((int64_t)max_clients, sockets - for_http);
    return (Capacity){.clients = (size_t)clients, .http_sockets = (size_t)(sockets - clients)};
}

Net *net_create(const NetConfig *config, Error *error) {
    Net *net = memory_alloc(sizeof *net);
    net->config = *config;
    net->certificate = (Certificate){.cert_path = config->tls_cert, .key_path = config->tls_key};
    net->http_per_address = map_make(sizeof(Address));
    net->sweep_at_ns = NEVER_NS;
    TAILQ_INIT(&net->ready);
    TAILQ_INIT(&net->http_sockets);
    TAILQ_INIT(&net->websockets);

    bool ok =
        waker_open(&net->waker, error) &&
        (!config->tls_cert || certificate_load(&net->certificate, error)) &&
        (start_library(net) || error_set(error, ERROR_STORAGE, "libwebsockets did not start"));
    if (ok)
        return net;
    net_destroy(net);
    return NULL;
}

void net_destroy(Net *net) {
    if (!net)
        return;
    if (net->context)
        lws_context_destroy(net->context);
    certificate_free(&net->certificate);
    waker_close(&net->waker);
    map_free(&net->http_per_address);
    free(net);
}

const Transport *net_transport(void) {
    static const Transport transport = {
        .want_write = websocket_want_write,
        .pause_reading = websocket_pause_reading,
        .hang_up = websocket_hang_up,
        .exported = routes_exported,
    };
    return &transport;
}

void net_notify(void *net) {
    waker_notify(&((Net *)net)->waker);
}

bool net_may_warn(Net *net) {
    Rate rate = {.per_second = 0.1, .burst = 10};
    return bucket_take(&net->warnings, rate, 1, net_now_ns(net));
}
