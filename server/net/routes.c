// What each URL answers.
#include "net/routes.h"

#include "base/memory.h"
#include "net/files.h"
#include "system/limits.h"
#include "system/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BOARDS_PATH "/b/"

struct Routes {
    Gateway *gateway;
    Site *site;
    Map downloads; // by connection
};

// A request for `pattern.rle`, whose board may have to wake first.
typedef struct PatternDownload {
    Routes *routes;
    HttpConnection *connection;
    char *token; // or NULL
    bool is_head;
    Visit visit;
} PatternDownload;

static void answer_error(HttpConnection *connection, const Error *error) {
    int status = error->code == ERROR_FORBIDDEN      ? 401
                 : error->code == ERROR_RATE_LIMITED ? 429
                 : error->code == ERROR_NOT_FOUND    ? 404
                 : error->code == ERROR_TOO_LARGE    ? 413
                                                     : 503;
    http_answer_text(connection, status, error->message);
}

// For the caller to free; NULL if there is none.
static char *read_token(const HttpConnection *connection) {
    static const char scheme[] = "Bearer ";
    char header[MAX_HEADER_BYTES];
    if (!http_read_header(connection, HEADER_AUTHORIZATION, header, sizeof header) ||
        strncasecmp(header, scheme, strlen(scheme)) != 0)
        return NULL;
    const char *token = header + strlen(scheme) + strspn(header + strlen(scheme), " ");
    return memory_copy(token, strlen(token));
}

static Room *main_room(const Routes *routes) {
    return hosted_room(site_main_board(routes->site));
}

static void answer_health(const Routes *routes, HttpConnection *connection) {
    Error error;
    if (room_is_healthy(main_room(routes), &error))
        http_answer_text(connection, 200, "ok");
    else
        http_answer_text(connection, 503, error.message);
}

static void answer_metrics(const Routes *routes, HttpConnection *connection) {
    Role role;
    Error error;
    char *token = read_token(connection);
    bool may_view = gateway_authorize(routes->gateway, main_room(routes),
                                      http_client_address(connection), token, &role, &error);
    free(token);
    if (!may_view) {
        answer_error(connection, &error);
        return;
    }
    HttpStats stats = http_stats(http_server_of(connection));
    ProcessUsage usage = machine_process_usage();
    const struct {
        const char *name, *type, *help;
        double value;
    } metrics[] = {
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

    Buffer text = {0};
    gateway_write_metrics(routes->gateway, &text);
    for (size_t i = 0; i < ARRAY_LENGTH(metrics); i++) {
        const char *name = metrics[i].name;
        buffer_printf(&text, "# HELP %s %s\n# TYPE %s %s\n%s %.15g\n", name, metrics[i].help, name,
                      metrics[i].type, name, metrics[i].value);
    }
    http_answer(connection, &(Answer){.status = 200,
                                      .type = "text/plain; version=0.0.4; charset=utf-8",
                                      .owned = &text});
}

// Downloads

static void end_download(PatternDownload *download) {
    uint64_t key = (uintptr_t)download->connection;
    map_remove(&download->routes->downloads, &key);
    hosted_end_visit(&download->visit);
    free(download->token);
    free(download);
}

void routes_exported(void *download, Buffer *rle, const Error *error) {
    HttpConnection *connection = ((PatternDownload *)download)->connection;
    size_t held = http_stats(http_server_of(connection)).download_bytes;
    if (!rle)
        answer_error(connection, error);
    else if (held > MIB && held + rle->length > MAX_DOWNLOAD_BYTES)
        http_answer_text(connection, 503, "too many downloads are under way; try again soon");
    else
        http_answer(connection, &(Answer){.status = 200, .owned = rle});
    if (rle)
        buffer_free(rle);
    end_download(download);
}

static void begin_export(void *context, Room *room, const Error *error) {
    PatternDownload *download = context;
    Gateway *gateway = download->routes->gateway;
    Address address = download->visit.address;
    Role role;
    Error refusal;
    if (error || !gateway_authorize(gateway, room, address, download->token, &role, &refusal)) {
        routes_exported(download, NULL, error ? error : &refusal);
    } else if (download->is_head) {
        http_answer(download->connection, &(Answer){.status = 200, .unknown_length = true});
        end_download(download);
    } else {
        gateway_export(gateway, room, address, role, download);
    }
}

static void answer_pattern(Routes *routes, HttpConnection *connection, Hosted *board,
                           bool is_head) {
    PatternDownload *download = memory_alloc(sizeof *download);
    *download = (PatternDownload){
        .routes = routes,
        .connection = connection,
        .token = read_token(connection),
        .is_head = is_head,
        .visit = {.address = http_client_address(connection),
                  .arrive = begin_export,
                  .context = download},
    };
    map_put(&routes->downloads, &(uint64_t){(uintptr_t)connection}, download);
    hosted_begin_visit(board, &download->visit);
}

// Only a download is answered late.
static void cancel(void *routes, HttpConnection *connection) {
    PatternDownload *download =
        map_get(&((Routes *)routes)->downloads, &(uint64_t){(uintptr_t)connection});
    Room *room = hosted_room(download->visit.board);
    if (room)
        room_cancel_download(room, download);
    end_download(download);
}

// The page's URLs are relative, so its own must end with a slash.
static void add_slash(HttpConnection *connection, const char *name) {
    char headers[KIB];
    snprintf(headers, sizeof headers, "Location: %s/\r\nCache-Control: no-store\r\n", name);
    http_answer(connection, &(Answer){.status = 308, .headers = headers});
}

// Routing

Hosted *routes_find_board(const Site *site, const char *path, const char **route) {
    *route = path;
    if (strncmp(path, BOARDS_PATH, strlen(BOARDS_PATH)) != 0)
        return site_main_board(site);
    const char *start = path + strlen(BOARDS_PATH);
    *route = strchrnul(start, '/');
    char name[BOARD_NAME_SIZE + 1]; // so that one which is too long stays so
    snprintf(name, sizeof name, "%.*s", (int)(*route - start), start);
    return board_name_is_valid(name) ? site_find_board(site, name) : NULL;
}

static void handle(void *context, HttpConnection *connection, const char *path, bool is_head) {
    Routes *routes = context;
    const char *route;
    Hosted *board = routes_find_board(routes->site, path, &route);
    if (!board)
        files_answer_no_board(connection, route);
    else if (!route[0] && route != path)
        add_slash(connection, path + strlen(BOARDS_PATH));
    else if (strcmp(route, "/healthz") == 0)
        answer_health(routes, connection);
    else if (strcmp(route, "/metrics") == 0)
        answer_metrics(routes, connection);
    else if (strcmp(route, "/pattern.rle") == 0)
        answer_pattern(routes, connection, board, is_head);
    else if (strcmp(route, "/ws") == 0)
        http_answer_text(connection, 426, "this is a WebSocket; a proxy must pass the upgrade on");
    else
        files_answer(connection, board, route);
}

Routes *routes_create(Gateway *gateway, Site *site) {
    Routes *routes = memory_alloc(sizeof *routes);
    *routes = (Routes){gateway, site, map_make(sizeof(uint64_t))};
    return routes;
}

void routes_destroy(Routes *routes) {
    map_free(&routes->downloads);
    free(routes);
}

RequestHandler routes_handler(Routes *routes) {
    return (RequestHandler){.context = routes, .handle = handle, .cancel = cancel};
}
