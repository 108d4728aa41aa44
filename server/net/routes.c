// What each URL answers.
#include "net/routes.h"

#include "base/memory.h"
#include "net/page.h"
#include "system/limits.h"
#include "system/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define CONTENT_SECURITY_POLICY                                                                    \
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "                \
    "img-src 'self' data: blob:; base-uri 'none'; form-action 'none'"

static void answer_error(HttpConnection *connection, const Error *error) {
    int status = error->code == ERROR_FORBIDDEN      ? 401
                 : error->code == ERROR_RATE_LIMITED ? 429
                 : error->code == ERROR_TOO_LARGE    ? 413
                                                     : 503;
    http_answer_text(connection, status, error->message);
}

// Answers with the refusal if the client may not view the board.
static bool authorize(const Backend *backend, HttpConnection *connection, Role *role) {
    static const char scheme[] = "Bearer ";
    char header[MAX_HEADER_BYTES];
    const char *token = NULL;
    if (http_read_header(connection, HEADER_AUTHORIZATION, header, sizeof header) &&
        strncasecmp(header, scheme, strlen(scheme)) == 0)
        token = header + strlen(scheme) + strspn(header + strlen(scheme), " ");

    Error error;
    if (gateway_authorize(backend->gateway, backend->room, http_client_address(connection), token,
                          role, &error))
        return true;
    answer_error(connection, &error);
    return false;
}

static void answer_health(const Backend *backend, HttpConnection *connection) {
    Error error;
    if (room_is_healthy(backend->room, &error))
        http_answer_text(connection, 200, "ok");
    else
        http_answer_text(connection, 503, error.message);
}

static void answer_metrics(const Backend *backend, HttpConnection *connection) {
    Role role;
    if (!authorize(backend, connection, &role))
        return;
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
    gateway_write_metrics(backend->gateway, backend->room, &text);
    for (size_t i = 0; i < ARRAY_LENGTH(metrics); i++) {
        const char *name = metrics[i].name;
        buffer_printf(&text, "# HELP %s %s\n# TYPE %s %s\n%s %.15g\n", name, metrics[i].help, name,
                      metrics[i].type, name, metrics[i].value);
    }
    http_answer(connection, &(Answer){.status = 200,
                                      .type = "text/plain; version=0.0.4; charset=utf-8",
                                      .owned = &text});
}

static void answer_pattern(const Backend *backend, HttpConnection *connection, bool is_head) {
    Role role;
    if (!authorize(backend, connection, &role))
        return;
    if (is_head)
        http_answer(connection, &(Answer){.status = 200, .unknown_length = true});
    else
        gateway_export(backend->gateway, backend->room, http_client_address(connection), role,
                       connection);
}

void routes_exported(void *connection, Buffer *rle, const Error *error) {
    size_t held = http_stats(http_server_of(connection)).download_bytes;
    if (error)
        answer_error(connection, error);
    else if (held > MIB && held + rle->length > MAX_DOWNLOAD_BYTES)
        http_answer_text(connection, 503, "too many downloads are under way; try again soon");
    else
        http_answer(connection, &(Answer){.status = 200, .owned = rle});
    if (rle)
        buffer_free(rle);
}

static bool accepts_gzip(const HttpConnection *connection) {
    char header[KIB];
    http_read_header(connection, HEADER_ACCEPT_ENCODING, header, sizeof header);
    const char *item = strcasestr(header, "gzip");
    if (!item)
        return false;
    item += strcspn(item, ",=");
    return *item != '=' || strtod(item + 1, NULL) > 0;
}

static void answer_file(HttpConnection *connection, const PageFile *file) {
    char known[KIB];
    http_read_header(connection, HEADER_IF_NONE_MATCH, known, sizeof known);
    bool unchanged = strstr(known, file->hash) || strcmp(known, "*") == 0;
    bool gzip = !unchanged && accepts_gzip(connection);

    // The tag is weak because both encodings share it.
    char headers[KIB];
    snprintf(headers, sizeof headers,
             "ETag: W/\"%s\"\r\nCache-Control: no-cache\r\nVary: Accept-Encoding\r\n%s"
             "Content-Security-Policy: " CONTENT_SECURITY_POLICY "\r\n"
             "Referrer-Policy: no-referrer\r\n",
             file->hash, gzip ? "Content-Encoding: gzip\r\n" : "");
    Answer answer = {.status = 304, .type = file->type, .headers = headers};
    if (unchanged) {
        answer.unknown_length = true;
    } else {
        answer.status = 200;
        answer.bytes = gzip ? file->gzip : file->plain;
        answer.length = gzip ? file->gzip_length : file->plain_length;
    }
    http_answer(connection, &answer);
}

static void answer_page(HttpConnection *connection, const char *path) {
    const char *wanted = strcmp(path, "/") == 0 ? "/index.html" : path;
    const PageFile *file = page_files;
    while (file->path && strcmp(file->path, wanted) != 0)
        file++;
    if (file->path)
        answer_file(connection, file);
    else
        http_answer_text(connection, 404, "there is no such page");
}

static void handle(void *backend, HttpConnection *connection, const char *path, bool is_head) {
    if (strcmp(path, "/healthz") == 0)
        answer_health(backend, connection);
    else if (strcmp(path, "/metrics") == 0)
        answer_metrics(backend, connection);
    else if (strcmp(path, "/pattern.rle") == 0)
        answer_pattern(backend, connection, is_head);
    else if (strcmp(path, "/ws") == 0)
        http_answer_text(connection, 426, "this is a WebSocket; a proxy must pass the upgrade on");
    else
        answer_page(connection, path);
}

// Only an export is answered late.
static void cancel(void *backend, HttpConnection *connection) {
    room_cancel_download(((Backend *)backend)->room, connection);
}

RequestHandler routes_handler(Backend *backend) {
    return (RequestHandler){.context = backend, .handle = handle, .cancel = cancel};
}
