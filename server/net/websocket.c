// WebSockets: who may upgrade, and the bytes between a socket and its connection in the hub.
#include "net/private.h"

#include "net/http.h"

#include <string.h>
#include <strings.h>

static bool is_own_origin(const Socket *socket, const Url *origin) {
    // Behind a proxy we cannot know the scheme, so the origin's stands in for a missing port.
    char host[URL_HOST_SIZE];
    char text[URL_TEXT_SIZE];
    Url own;
    Error ignored;
    if (!http_read_header(socket, WSI_TOKEN_HOST, host, sizeof host))
        return false;
    snprintf(text, sizeof text, "%s://%s", origin->secure ? "https" : "http", host);
    return url_parse(text, &own, &ignored) && url_same_origin(&own, origin);
}

static bool is_allowed_origin(const Socket *socket, const char *text) {
    const NetConfig *config = &socket->net->config;
    Url origin;
    Error ignored;
    if (config->allow_any_origin)
        return true;
    if (!url_parse(text, &origin, &ignored))
        return false;
    for (size_t i = 0; i < config->origin_count; i++)
        if (url_same_origin(&config->origins[i], &origin))
            return true;
    return is_own_origin(socket, &origin);
}

// Keeps other sites' pages from using their visitors' browsers to reach the board.
static bool check_origin(Socket *socket) {
    char origin[URL_TEXT_SIZE];
    if (http_read_header(socket, WSI_TOKEN_ORIGIN, origin, sizeof origin) &&
        (!origin[0] || is_allowed_origin(socket, origin)))
        return true;
    net_warn(socket->net,
             "refused a WebSocket from a page of another site; to let it in, use --allow-origin "
             "%.200s (or, behind a proxy, pass the Host header on)",
             origin);
    return http_refuse(socket, 403, "pages of this origin may not connect");
}

bool websocket_confirm(Socket *socket, char *offer) {
    char upgrade[sizeof "websocket" + 1];
    char path[sizeof "/ws" + 1];
    if (!http_read_header(socket, WSI_TOKEN_UPGRADE, upgrade, sizeof upgrade) ||
        strcasecmp(upgrade, "websocket") != 0) {
        // The library has itself answered any other upgrade than to HTTP/2.
        if (strcasecmp(upgrade, "h2c") != 0)
            return false;
        offer[0] = '\0'; // so that the library goes on with HTTP/1.1
        return true;
    }
    if (!http_read_header(socket, WSI_TOKEN_GET_URI, path, sizeof path) || strcmp(path, "/ws") != 0)
        return http_refuse(socket, 404, "the WebSocket is at /ws");
    if (!check_origin(socket))
        return false;
    if (socket->net->stopping)
        return http_refuse(socket, 503, "the server is shutting down");

    switch (hub_admit(socket->net->hub, http_client_address(socket))) {
    case ADMISSION_ADDRESS_FULL:
        return http_refuse(socket, 429, "this address has too many connections");
    case ADMISSION_SERVER_FULL:
        return http_refuse(socket, 503, "the board is full");
    default:
        return true;
    }
}

bool websocket_open(Socket *socket) {
    socket_mark_upgraded(socket);
    socket->connection = hub_connect(socket->net->hub, http_client_address(socket), socket);
    return true;
}

void websocket_receive(Socket *socket, const char *bytes, size_t length) {
    bool last = lws_is_final_fragment(socket->wsi);
    socket->unanswered_pings = 0;
    hub_receive(socket->net->hub, socket->connection, bytes, length, last);
}

bool websocket_write(Socket *socket) {
    struct lws *wsi = socket->wsi;
    unsigned char *bytes = socket->net->output + LWS_PRE;
    // A second close would cut the connection before the peer has read the first.
    if (socket->closing)
        return true;
    if (socket->wants_ping) {
        socket->wants_ping = false;
        if (socket->wants_write)
            loop_serve_soon(socket);
        bytes[0] = '?'; // the library does not report an empty pong
        return socket_write(socket, 1, LWS_WRITE_PING);
    }
    if (!socket->wants_write)
        return true;

    socket->wants_write = false;
    Output output = hub_next_output(socket->net->hub, socket->connection, (char *)bytes);
    switch (output.kind) {
    case OUTPUT_FRAGMENT:
        return socket_write(socket, output.length,
                            lws_write_ws_flags(LWS_WRITE_TEXT, output.first, output.last));
    case OUTPUT_CLOSE:
        lws_close_reason(wsi, (enum lws_close_status)output.close_code, bytes, output.length);
        return false;
    default:
        return true;
    }
}

// Pings keep proxies from taking the connection for idle, and find peers that have vanished.
void websocket_ping(Socket *socket) {
    if (socket->closing || socket->unanswered_pings >= MAX_UNANSWERED_PINGS) {
        socket_drop(socket);
        return;
    }
    if (!socket->paused)
        socket->unanswered_pings++;
    socket->due_ns = net_now_ns(socket->net) + socket->net->config.ping_interval_ns;
    socket->wants_ping = true;
    loop_serve_soon(socket);
}

void websocket_want_write(void *socket) {
    Socket *self = socket;
    if (!self->wants_write) {
        self->wants_write = true;
        loop_serve_soon(self);
    }
}

void websocket_pause_reading(void *socket, bool paused) {
    Socket *self = socket;
    if (self->paused != paused) {
        self->paused = paused;
        loop_serve_soon(self);
    }
}

void websocket_hang_up(void *socket) {
    socket_drop(socket);
}
