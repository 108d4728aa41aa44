// WebSockets: who may upgrade, and the bytes between a socket and its connection in the gateway.
#include "net/websocket.h"

#include "base/memory.h"
#include "net/routes.h"
#include "system/limits.h"

#include <stdlib.h>
#include <string.h>

struct WebSocketServer {
    const NetConfig *config;
    Gateway *gateway;
    Warnings *warnings;
    size_t count;
    bool stopping;
};

typedef struct WebSocket {
    WebSocketServer *server;
    Socket *socket;
    Connection *connection;
    int unanswered_pings;
    bool wants_ping, paused;
} WebSocket;

WebSocketServer *websockets_create(const NetConfig *config, Gateway *gateway, Warnings *warnings) {
    WebSocketServer *server = memory_alloc(sizeof *server);
    *server = (WebSocketServer){.config = config, .gateway = gateway, .warnings = warnings};
    return server;
}

void websockets_destroy(WebSocketServer *server) {
    free(server);
}

size_t websockets_count(const WebSocketServer *server) {
    return server->count;
}

int64_t websockets_shut_down(WebSocketServer *server) {
    server->stopping = true;
    return gateway_shut_down(server->gateway);
}

// An open WebSocket.

static void on_receive(void *owner, const char *bytes, size_t length, bool last) {
    WebSocket *self = owner;
    self->unanswered_pings = 0;
    gateway_receive(self->connection, bytes, length, last);
}

static void on_pong(void *owner) {
    ((WebSocket *)owner)->unanswered_pings = 0;
}

static bool on_writable(void *owner) {
    WebSocket *self = owner;
    Socket *socket = self->socket;
    if (self->wants_ping) {
        self->wants_ping = false;
        socket_want_write(socket); // this write may have been the gateway's
        return socket_write_ping(socket);
    }
    Output output = gateway_next_output(self->connection, socket_output(socket));
    switch (output.kind) {
    case OUTPUT_FRAGMENT:
        return socket_write_text(socket, output.length, output.first, output.last);
    case OUTPUT_CLOSE:
        return socket_write_close(socket, output.close_code, output.length);
    default:
        return true;
    }
}

// Pings keep proxies from closing a quiet connection, and find peers that have vanished.
static void on_timeout(void *owner) {
    WebSocket *self = owner;
    if (self->unanswered_pings >= MAX_UNANSWERED_PINGS) {
        socket_drop(self->socket);
        return;
    }
    if (!self->paused)
        self->unanswered_pings++;
    self->wants_ping = true;
    socket_want_write(self->socket);
    socket_set_timeout(self->socket, self->server->config->ping_interval_ns);
}

static void on_close(void *owner) {
    WebSocket *self = owner;
    gateway_disconnect(self->connection);
    self->server->count--;
    free(self);
}

static const SocketHandler socket_handler = {
    .received = on_receive,
    .received_pong = on_pong,
    .writable = on_writable,
    .timed_out = on_timeout,
    .closed = on_close,
};

void websocket_want_write(void *websocket) {
    socket_want_write(((WebSocket *)websocket)->socket);
}

void websocket_pause_reading(void *websocket, bool paused) {
    WebSocket *self = websocket;
    self->paused = paused;
    socket_pause_reading(self->socket, paused);
}

void websocket_hang_up(void *websocket) {
    socket_drop(((WebSocket *)websocket)->socket);
}

// The upgrade.

static bool is_own_origin(const HttpConnection *http, const Url *origin) {
    // Behind a proxy we cannot know the scheme, so the origin's stands in for a missing port.
    char host[URL_HOST_SIZE];
    Url own;
    return http_read_header(http, HEADER_HOST, host, sizeof host) &&
           url_from_parts(origin->secure, host, "", &own) && url_same_origin(&own, origin);
}

static bool is_allowed_origin(const NetConfig *config, const HttpConnection *http,
                              const char *text) {
    Url origin;
    Error ignored;
    if (config->allow_any_origin)
        return true;
    if (!url_parse(text, &origin, &ignored))
        return false;
    for (size_t i = 0; i < config->origin_count; i++)
        if (url_same_origin(&config->origins[i], &origin))
            return true;
    return is_own_origin(http, &origin);
}

// Keeps other sites' pages from using their visitors' browsers to reach the board.
static bool check_origin(const WebSocketServer *server, HttpConnection *http) {
    char origin[URL_TEXT_SIZE];
    if (http_read_header(http, HEADER_ORIGIN, origin, sizeof origin) &&
        (!origin[0] || is_allowed_origin(server->config, http, origin)))
        return true;
    warnings_write(server->warnings,
                   "refused a WebSocket from a page of another site; to let it in, use "
                   "--allow-origin %.200s (or, behind a proxy, pass the Host header on)",
                   origin);
    return http_refuse(http, 403, "pages of this origin may not connect");
}

// False unless the path is that of a board's WebSocket.
static bool read_board(const Socket *socket, char board[BOARD_NAME_SIZE]) {
    char path[sizeof "/b//ws" + BOARD_NAME_SIZE];
    const char *route;
    return socket_read_header(socket, HEADER_GET_PATH, path, sizeof path) &&
           routes_split_path(path, board, &route) && strcmp(route, "/ws") == 0;
}

static bool confirm_upgrade(void *context, HttpConnection *http) {
    const WebSocketServer *server = context;
    char board[BOARD_NAME_SIZE];
    if (!read_board(http_socket(http), board) || gateway_lacks_board(server->gateway, board))
        return http_refuse(http, 404, "there is no such board; a board's WebSocket is at its ws");
    if (!check_origin(server, http))
        return false;
    if (server->stopping)
        return http_refuse(http, 503, "the server is shutting down");

    switch (gateway_admit(server->gateway, http_client_address(http))) {
    case ADMISSION_NO_SERVER:
        return http_refuse(http, 503, "this relay cannot reach the server");
    case ADMISSION_ADDRESS_FULL:
        return http_refuse(http, 429, "this address has too many connections");
    case ADMISSION_SERVER_FULL:
        return http_refuse(http, 503, "the board is full");
    default:
        return true;
    }
}

static void open_websocket(void *context, Socket *socket, Address client) {
    WebSocketServer *server = context;
    char board[BOARD_NAME_SIZE];
    read_board(socket, board); // which confirm_upgrade() has just found
    WebSocket *self = memory_alloc(sizeof *self);
    *self = (WebSocket){.server = server, .socket = socket};
    server->count++;
    socket_set_handler(socket, &socket_handler, self);
    socket_set_timeout(socket, server->config->ping_interval_ns);
    self->connection = gateway_connect(server->gateway, board, client, self);
}

UpgradeHandler websockets_handler(WebSocketServer *server) {
    return (UpgradeHandler){.context = server, .confirm = confirm_upgrade, .open = open_websocket};
}
