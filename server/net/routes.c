// From a URL to a query, and from its answer to a response.
#include "net/routes.h"

#include "base/memory.h"
#include "net/downloads.h"
#include "net/files.h"
#include "system/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BOARDS_PATH "/b/"

struct Routes {
    Gateway *gateway;
    const Origin *origin;
    Map askings; // by connection
};

// A request whose query has yet to be answered. Its headers can no longer be read by then.
typedef struct Asking {
    Routes *routes;
    HttpConnection *connection;
    Query query;
    bool has_token;
    FileWishes wishes;
    PageSite site;
} Asking;

// Answering

static void answer_metrics(const Routes *routes, HttpConnection *connection, Buffer *text) {
    HttpStats stats = http_stats(http_server_of(connection));
    ProcessUsage usage = machine_process_usage();
    const Metric metrics[] = {
        {"lifeboard_http_connections", "gauge", "Open connections that are not WebSockets.",
         (double)stats.connections},
        {"lifeboard_http_dropped_total", "counter", "HTTP connections dropped for lack of room.",
         (double)stats.dropped},
        {"process_cpu_seconds_total", "counter", "Processor time used.", usage.cpu_seconds},
        {"process_resident_memory_bytes", "gauge", "Resident memory.",
         (double)usage.resident_bytes},
        {"process_open_fds", "gauge", "Open descriptors.", (double)usage.open_descriptors},
        {"process_max_fds", "gauge", "The limit on them.", (double)usage.max_descriptors},
    };
    gateway_write_metrics(routes->gateway, text);
    if (routes->origin)
        origin_write_metrics(routes->origin, text);
    metrics_write(metrics, ARRAY_LENGTH(metrics), text);
    http_answer(connection, &(Answer){.status = 200,
                                      .type = "text/plain; version=0.0.4; charset=utf-8",
                                      .owned = text});
}

// A relay that has lost its server still serves the page, which then waits to connect.
static void answer_page(const Asking *asking, const Buffer *body, const Error *error) {
    Description description = {0};
    if (body && body->length == sizeof description)
        memcpy(&description, body->data, sizeof description);
    description.title[sizeof description.title - 1] = '\0';
    if (error && error->code == ERROR_NOT_FOUND)
        files_answer_no_board(asking->connection, "/");
    else
        files_answer_page(asking->connection, &asking->wishes, &asking->site, asking->query.board,
                          &description);
}

static void answer(void *context, Buffer *body, const Error *error) {
    Asking *asking = context;
    HttpConnection *connection = asking->connection;
    QueryKind kind = asking->query.kind;
    map_remove(&asking->routes->askings, &(uint64_t){(uintptr_t)connection});
    gateway_count_answer(asking->routes->gateway, kind, body, error);
    if (kind == QUERY_DESCRIPTION)
        answer_page(asking, body, error);
    else if (kind == QUERY_HEALTH)
        http_answer_text(connection, body ? 200 : 503, body ? "ok" : error->message);
    else if (!body)
        http_answer_error(connection, error);
    else if (kind == QUERY_METRICS)
        answer_metrics(asking->routes, connection, body);
    else if (kind == QUERY_ACCESS)
        http_answer(connection, &(Answer){.status = 200, .unknown_length = true});
    else
        downloads_answer(connection, kind, asking->wishes.known_tags, asking->has_token, body);
    free(asking);
}

// Asking

static void ask(Routes *routes, HttpConnection *connection, Query *query, QueryKind kind) {
    query->kind = kind;
    query->address = http_client_address(connection);
    Error error;
    if (kind == QUERY_PICTURE && !downloads_read_picture_query(connection, query, &error)) {
        http_answer_text(connection, 400, error.message);
        return;
    }
    char *token = kind >= QUERY_METRICS ? http_read_token(connection) : NULL;
    Asking *asking = memory_alloc(sizeof *asking);
    *asking = (Asking){routes,
                       connection,
                       *query,
                       token != NULL,
                       files_read_wishes(connection),
                       files_read_site(connection)};
    map_put(&routes->askings, &(uint64_t){(uintptr_t)connection}, asking);
    gateway_ask(routes->gateway, query, token, (Asker){answer, asking});
    free(token);
}

static void cancel(void *context, HttpConnection *connection) {
    Routes *routes = context;
    Asking *asking = map_remove(&routes->askings, &(uint64_t){(uintptr_t)connection});
    gateway_cancel(routes->gateway, asking);
    free(asking);
}

// Routing

// The page's URLs are relative, so its own must end with a slash.
static void add_slash(HttpConnection *connection, const char *name) {
    char headers[KIB];
    snprintf(headers, sizeof headers, "Location: %s/\r\nCache-Control: no-store\r\n", name);
    http_answer(connection, &(Answer){.status = 308, .headers = headers});
}

bool routes_split_path(const char *path, char board[BOARD_NAME_SIZE], const char **route) {
    board[0] = '\0';
    *route = path;
    if (strncmp(path, BOARDS_PATH, strlen(BOARDS_PATH)) != 0)
        return true;
    const char *start = path + strlen(BOARDS_PATH);
    *route = strchrnul(start, '/');
    snprintf(board, BOARD_NAME_SIZE, "%.*s", (int)(*route - start), start);
    return *route - start <= BOARD_NAME_MAX_CHARACTERS && board_name_is_valid(board);
}

static void handle(void *context, HttpConnection *connection, const char *path, bool is_head) {
    Routes *routes = context;
    Query query = {0};
    const char *route;
    bool may_exist = routes_split_path(path, query.board, &route);
    if (may_exist && files_is_page(route))
        ask(routes, connection, &query, QUERY_DESCRIPTION);
    else if (!may_exist || gateway_lacks_board(routes->gateway, query.board))
        files_answer_no_board(connection, route);
    else if (!route[0] && route != path)
        add_slash(connection, query.board);
    else if (strcmp(route, "/healthz") == 0)
        ask(routes, connection, &query, QUERY_HEALTH);
    else if (strcmp(route, "/metrics") == 0)
        ask(routes, connection, &query, QUERY_METRICS);
    else if (strcmp(route, "/pattern.rle") == 0)
        ask(routes, connection, &query, is_head ? QUERY_ACCESS : QUERY_PATTERN);
    else if (strcmp(route, "/picture.png") == 0)
        ask(routes, connection, &query, QUERY_PICTURE);
    else if (strcmp(route, "/ws") == 0)
        http_answer_text(connection, 426, "this is a WebSocket; a proxy must pass the upgrade on");
    else
        files_answer(connection, route);
}

Routes *routes_create(Gateway *gateway, const Origin *origin) {
    return memory_copy(&(Routes){gateway, origin, map_make(sizeof(uint64_t))}, sizeof(Routes));
}

void routes_destroy(Routes *routes) {
    map_free(&routes->askings);
    free(routes);
}

RequestHandler routes_handler(Routes *routes) {
    return (RequestHandler){.context = routes, .handle = handle, .cancel = cancel};
}
