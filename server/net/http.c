// HTTP/1.1 connections: their limits and timeouts, and one request at a time on each.
#include "net/http.h"

#include "base/memory.h"
#include "system/limits.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/queue.h>
#include <unistd.h>

// A connection that has been idle for so long may be evicted.
#define EVICTABLE_NS (2 * SECOND_NS)

enum {
    EVICTIONS_AT_ONCE = 32,
};

struct HttpConnection {
    HttpServer *server;
    Socket *socket;
    Address peer;
    TAILQ_ENTRY(HttpConnection) link;
    int64_t active_ns; // its last request or write
    bool awaits_answer, is_head;
    Response *response; // the one being written, or NULL
};

struct HttpServer {
    const NetConfig *config;
    SocketSet *sockets;
    Warnings *warnings;
    RequestHandler requests;
    UpgradeHandler upgrades;

    TAILQ_HEAD(, HttpConnection) connections; // longest idle first
    HttpStats stats;
    bool warned_of_proxy;
};

HttpServer *http_create(const NetConfig *config, SocketSet *sockets, Warnings *warnings,
                        RequestHandler requests, UpgradeHandler upgrades) {
    HttpServer *server = memory_alloc(sizeof *server);
    *server = (HttpServer){
        .config = config,
        .sockets = sockets,
        .warnings = warnings,
        .requests = requests,
        .upgrades = upgrades,
    };
    TAILQ_INIT(&server->connections);
    return server;
}

void http_destroy(HttpServer *server) {
    free(server);
}

HttpStats http_stats(const HttpServer *server) {
    return server->stats;
}

const HttpServer *http_server_of(const HttpConnection *connection) {
    return connection->server;
}

const Socket *http_socket(const HttpConnection *connection) {
    return connection->socket;
}

static bool is_proxy(const NetConfig *config, Address peer) {
    return ip_in_ranges(peer, config->proxies, config->proxy_count);
}

static bool address_has_room(const NetConfig *config, Address peer) {
    return is_proxy(config, peer) || limiter_has_room(config->limiter, GAUGE_HTTP_SOCKETS, peer, 1);
}

// Notes that the connection did something, and gives it so long for the next thing.
static void extend(HttpConnection *connection, int64_t timeout_ns) {
    HttpServer *server = connection->server;
    connection->active_ns = clock_now_ns(&server->config->clock);
    socket_set_timeout(connection->socket, timeout_ns);
    TAILQ_REMOVE(&server->connections, connection, link);
    TAILQ_INSERT_TAIL(&server->connections, connection, link);
}

bool http_read_header(const HttpConnection *connection, Header header, char *text, size_t size) {
    return socket_read_header(connection->socket, header, text, size);
}

char *http_read_token(const HttpConnection *connection) {
    static const char scheme[] = "Bearer ";
    char header[MAX_HEADER_BYTES];
    if (!http_read_header(connection, HEADER_AUTHORIZATION, header, sizeof header) ||
        strncasecmp(header, scheme, strlen(scheme)) != 0)
        return NULL;
    const char *token = header + strlen(scheme) + strspn(header + strlen(scheme), " ");
    return memory_copy(token, strlen(token));
}

Address http_client_address(const HttpConnection *connection) {
    HttpServer *server = connection->server;
    const NetConfig *config = server->config;
    // It holds all the headers there can be, so a long one cannot hide the proxy's own entry.
    char forwarded[MAX_HEADER_BYTES + KIB];
    http_read_header(connection, HEADER_X_FORWARDED_FOR, forwarded, sizeof forwarded);
    if (forwarded[0] && config->proxy_count == 0 && !server->warned_of_proxy) {
        char peer[ADDRESS_TEXT_SIZE];
        address_format(connection->peer, peer);
        log_write(&config->log, LOG_LEVEL_WARNING,
                  "ignoring X-Forwarded-For from %s; if that is your proxy, use --trusted-proxy, "
                  "or everyone behind it shares one address's limits and bans",
                  peer);
        server->warned_of_proxy = true;
    }
    return ip_follow_proxies(connection->peer, forwarded, config->proxies, config->proxy_count);
}

bool http_site_url(const HttpConnection *connection, Url *url) {
    const NetConfig *config = connection->server->config;
    if (config->public_url) {
        *url = *config->public_url;
        return true;
    }
    char host[URL_HOST_SIZE];
    char scheme[URL_HOST_SIZE] = "";
    char path[URL_PATH_SIZE - sizeof "/b//" - BOARD_NAME_SIZE] = "";
    http_read_header(connection, HEADER_HOST, host, sizeof host);
    if (is_proxy(config, connection->peer)) {
        http_read_header(connection, HEADER_X_FORWARDED_PROTO, scheme, sizeof scheme);
        http_read_header(connection, HEADER_X_FORWARDED_PREFIX, path, sizeof path);
    }
    // Several proxies may make a list, which begins with the client's.
    bool secure = scheme[0] ? strncasecmp(scheme, "https", 5) == 0 : config->tls_cert != NULL;
    return url_from_parts(secure, host, path, url);
}

bool http_is_local(const HttpConnection *connection) {
    const NetConfig *config = connection->server->config;
    Url url;
    IpRange host;
    if (config->public_url || config->proxy_count > 0 || !http_site_url(connection, &url))
        return false;
    return strcmp(url.host, "localhost") == 0 ||
           (ip_parse_range(url.host, &host, &(Error){0}) && ip_is_loopback(host.first));
}

static void await_reader(HttpConnection *connection) {
    extend(connection, connection->server->config->http_timeout_ns * STALLED_RESPONSE_TIMEOUTS);
    socket_want_write(connection->socket);
}

void http_answer(HttpConnection *connection, const Answer *answer) {
    connection->awaits_answer = false;
    connection->response = response_create(answer, connection->is_head);
    connection->server->stats.download_bytes += response_owned_bytes(connection->response);
    await_reader(connection);
}

void http_answer_text(HttpConnection *connection, int status, const char *message) {
    Buffer line = {0};
    buffer_printf(&line, "%s\n", message);
    http_answer(connection, &(Answer){.status = status, .owned = &line});
}

void http_answer_error(HttpConnection *connection, const Error *error) {
    int status = error->code == ERROR_FORBIDDEN      ? 401
                 : error->code == ERROR_RATE_LIMITED ? 429
                 : error->code == ERROR_NOT_FOUND    ? 404
                 : error->code == ERROR_TOO_LARGE    ? 413
                                                     : 503;
    http_answer_text(connection, status, error->message);
}

bool http_refuse(HttpConnection *connection, int status, const char *message) {
    Socket *socket = connection->socket;
    Buffer line = {0};
    buffer_printf(&line, "%s\n", message);
    Answer answer = {.status = status, .headers = "Connection: close\r\n", .owned = &line};
    Response *response = response_create(&answer, socket_has_header(socket, HEADER_HEAD_PATH));
    socket_write_http(socket, response_take(response, socket_output(socket)));
    response_destroy(response);
    return false;
}

static void free_response(HttpConnection *connection) {
    connection->server->stats.download_bytes -= response_owned_bytes(connection->response);
    response_destroy(connection->response);
    connection->response = NULL;
}

// The library does not reliably find where a body ends, so none is accepted.
static bool has_body(const Socket *socket) {
    char length[8];
    return socket_has_header(socket, HEADER_TRANSFER_ENCODING) ||
           !socket_read_header(socket, HEADER_CONTENT_LENGTH, length, sizeof length) ||
           (length[0] && strcmp(length, "0") != 0);
}

static bool on_request(void *owner, const char *path) {
    HttpConnection *connection = owner;
    connection->is_head = socket_has_header(connection->socket, HEADER_HEAD_PATH);
    if (!connection->is_head && !socket_has_header(connection->socket, HEADER_GET_PATH))
        return http_refuse(connection, 405, "only GET and HEAD are served");
    if (has_body(connection->socket))
        return http_refuse(connection, 400, "no request takes a body");

    connection->awaits_answer = true;
    socket_pause_reading(connection->socket, true);
    extend(connection, EXPORT_TIMEOUT_NS);
    const RequestHandler *requests = &connection->server->requests;
    requests->handle(requests->context, connection, path, connection->is_head);
    return true;
}

static bool on_writable(void *owner) {
    HttpConnection *connection = owner;
    Socket *socket = connection->socket;
    size_t length = response_take(connection->response, socket_output(socket));
    if (length > 0 && !socket_write_http(socket, length))
        return false;
    if (!response_is_taken(connection->response) || !socket_is_flushed(socket)) {
        await_reader(connection);
        return true;
    }
    free_response(connection);
    socket_pause_reading(socket, false);
    extend(connection, connection->server->config->http_timeout_ns);
    return socket_end_response(socket);
}

static void on_timeout(void *owner) {
    socket_drop(((HttpConnection *)owner)->socket);
}

static void free_connection(void *owner) {
    HttpConnection *connection = owner;
    HttpServer *server = connection->server;
    if (connection->awaits_answer)
        server->requests.cancel(server->requests.context, connection);
    if (connection->response)
        free_response(connection);
    TAILQ_REMOVE(&server->connections, connection, link);
    server->stats.connections--;
    limiter_hold(server->config->limiter, GAUGE_HTTP_SOCKETS, connection->peer, -1);
    free(connection);
}

static bool confirm_upgrade(void *owner) {
    const UpgradeHandler *upgrades = &((HttpConnection *)owner)->server->upgrades;
    return upgrades->confirm(upgrades->context, owner);
}

static void on_upgrade(void *owner) {
    HttpConnection *connection = owner;
    const UpgradeHandler *upgrades = &connection->server->upgrades;
    upgrades->open(upgrades->context, connection->socket, http_client_address(connection));
    free_connection(connection);
}

static const SocketHandler socket_handler = {
    .requested = on_request,
    .confirm_upgrade = confirm_upgrade,
    .upgraded = on_upgrade,
    .writable = on_writable,
    .timed_out = on_timeout,
    .closed = free_connection,
};

void http_adopt(HttpServer *server, int descriptor, Address peer) {
    if (!address_has_room(server->config, peer)) {
        char text[ADDRESS_TEXT_SIZE];
        address_format(peer, text);
        warnings_write(server->warnings,
                       "%s has too many HTTP connections; if it is a proxy, use --trusted-proxy",
                       text);
        server->stats.dropped++;
        close(descriptor);
        return;
    }
    Socket *socket = socket_adopt(server->sockets, descriptor);
    if (!socket)
        return;

    HttpConnection *connection = memory_alloc(sizeof *connection);
    *connection = (HttpConnection){.server = server, .socket = socket, .peer = peer};
    socket_set_handler(socket, &socket_handler, connection);
    TAILQ_INSERT_TAIL(&server->connections, connection, link);
    server->stats.connections++;
    limiter_hold(server->config->limiter, GAUGE_HTTP_SOCKETS, peer, +1);
    extend(connection, server->config->http_timeout_ns);
}

void http_evict_idle(HttpServer *server) {
    int64_t before_ns = clock_now_ns(&server->config->clock) - EVICTABLE_NS;
    HttpConnection *oldest = TAILQ_FIRST(&server->connections);
    for (int i = 0; i < EVICTIONS_AT_ONCE && oldest && oldest->active_ns < before_ns; i++) {
        server->stats.dropped++;
        socket_drop(oldest->socket);
        oldest = TAILQ_NEXT(oldest, link);
    }
}
