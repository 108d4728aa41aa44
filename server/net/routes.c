// What each URL answers.
#include "net/routes.h"

#include "base/memory.h"
#include "net/downloads.h"
#include "net/files.h"
#include "system/limits.h"
#include "system/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BOARDS_PATH "/b/"

struct Routes {
    Gateway *gateway;
    Site *site;
    Downloads *downloads;
};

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
    char *token = http_read_token(connection);
    bool may_view = gateway_authorize(routes->gateway, main_room(routes),
                                      http_client_address(connection), token, &role, &error);
    free(token);
    if (!may_view) {
        http_answer_error(connection, &error);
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

// The page's URLs are relative, so its own must end with a slash.
static void add_slash(HttpConnection *connection, const char *name) {
    char headers[KIB];
    snprintf(headers, sizeof headers, "Location: %s/\r\nCache-Control: no-store\r\n", name);
    http_answer(connection, &(Answer){.status = 308, .headers = headers});
}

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
        downloads_begin_pattern(routes->downloads, connection, board, is_head);
    else if (strcmp(route, "/picture.png") == 0)
        downloads_begin_picture(routes->downloads, connection, board);
    else if (strcmp(route, "/ws") == 0)
        http_answer_text(connection, 426, "this is a WebSocket; a proxy must pass the upgrade on");
    else
        files_answer(connection, board, route);
}

// Only a download is answered late.
static void cancel(void *routes, HttpConnection *connection) {
    downloads_cancel(((Routes *)routes)->downloads, connection);
}

Routes *routes_create(Gateway *gateway, Site *site) {
    Routes *routes = memory_alloc(sizeof *routes);
    *routes = (Routes){gateway, site, downloads_create(gateway)};
    return routes;
}

void routes_destroy(Routes *routes) {
    downloads_destroy(routes->downloads);
    free(routes);
}

RequestHandler routes_handler(Routes *routes) {
    return (RequestHandler){.context = routes, .handle = handle, .cancel = cancel};
}
