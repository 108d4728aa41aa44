// What each URL answers.
#include "net/http.h"

#include "base/memory.h"
#include "net/page.h"
#include "system/machine.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define CONTENT_SECURITY_POLICY                                                                    \
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "                \
    "img-src 'self' data: blob:; base-uri 'none'; form-action 'none'"

static void answer_error(Socket *socket, const Error *error) {
    int status = error->code == ERROR_FORBIDDEN      ? 401
                 : error->code == ERROR_RATE_LIMITED ? 429
                 : error->code == ERROR_TOO_LARGE    ? 413
                                                     : 503;
    http_answer_text(socket, status, error->message);
}

// If they may not view the board, it answers.
static bool authorize(Socket *socket, Role *role) {
    static const char scheme[] = "Bearer ";
    char header[MAX_HEADER_BYTES];
    const char *token = NULL;
    if (http_read_header(socket, WSI_TOKEN_HTTP_AUTHORIZATION, header, sizeof header) &&
        strncasecmp(header, scheme, strlen(scheme)) == 0)
        token = header + strlen(scheme) + strspn(header + strlen(scheme), " ");

    Error error;
    if (hub_authorize(socket->net->hub, http_client_address(socket), token, role, &error))
        return true;
    answer_error(socket, &error);
    return false;
}

static void answer_health(Socket *socket) {
    Error error;
    if (hub_is_healthy(socket->net->hub, &error))
        http_answer_text(socket, 200, "ok");
    else
        http_answer_text(socket, 503, error.message);
}

static void answer_metrics(Socket *socket) {
    Role role;
    if (!authorize(socket, &role))
        return;
    const Net *net = socket->net;
    ProcessUsage usage = machine_process_usage();
    const struct {
        const char *name, *type, *help;
        double value;
    } metrics[] = {
        {"lifeboard_http_connections", "gauge", "Open connections that are not WebSockets.",
         (double)net->http_count},
        {"lifeboard_http_dropped_total", "counter", "HTTP connections dropped for lack of room.",
         (double)net->http_dropped},
        {"process_cpu_seconds_total", "counter", "Processor time used.", usage.cpu_seconds},
        {"process_resident_memory_bytes", "gauge", "Resident memory.",
         (double)usage.resident_bytes},
        {"process_open_fds", "gauge", "Open descriptors.", (double)usage.open_descriptors},
        {"process_max_fds", "gauge", "The limit on them.", (double)usage.max_descriptors},
    };

    Buffer text = {0};
    hub_write_metrics(net->hub, &text);
    for (size_t i = 0; i < ARRAY_LENGTH(metrics); i++) {
        const char *name = metrics[i].name;
        buffer_printf(&text, "# HELP %s %s\n# TYPE %s %s\n%s %.15g\n", name, metrics[i].help, name,
                      metrics[i].type, name, metrics[i].value);
    }
    http_answer(socket, &(Answer){.status = 200,
                                  .type = "text/plain; version=0.0.4; charset=utf-8",
                                  .owned = &text});
}

static void answer_pattern(Socket *socket, bool is_head) {
    Role role;
    if (!authorize(socket, &role))
        return;
    if (is_head)
        http_answer(socket, &(Answer){.status = 200, .unknown_length = true});
    else
        hub_export(socket->net->hub, http_client_address(socket), role, socket);
}

void routes_exported(void *socket, Buffer *rle, const Error *error) {
    size_t held = ((Socket *)socket)->net->download_bytes;
    if (error)
        answer_error(socket, error);
    else if (held > MIB && held + rle->length > MAX_DOWNLOAD_BYTES)
        http_answer_text(socket, 503, "too many downloads are under way; try again soon");
    else
        http_answer(socket, &(Answer){.status = 200, .owned = rle});
    if (rle)
        buffer_free(rle);
}

static bool accepts_gzip(const Socket *socket) {
    char header[KIB];
    http_read_header(socket, WSI_TOKEN_HTTP_ACCEPT_ENCODING, header, sizeof header);
    const char *item = strcasestr(header, "gzip");
    if (!item)
        return false;
    item += strcspn(item, ",=");
    return *item != '=' || strtod(item + 1, NULL) > 0;
}

static void answer_file(Socket *socket, const PageFile *file) {
    char known[KIB];
    http_read_header(socket, WSI_TOKEN_HTTP_IF_NONE_MATCH, known, sizeof known);
    bool unchanged = strstr(known, file->hash) || strcmp(known, "*") == 0;
    bool gzip = !unchanged && accepts_gzip(socket);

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
    http_answer(socket, &answer);
}

static void answer_page(Socket *socket, const char *path) {
    const char *wanted = strcmp(path, "/") == 0 ? "/index.html" : path;
    const PageFile *file = page_files;
    while (file->path && strcmp(file->path, wanted) != 0)
        file++;
    if (file->path)
        answer_file(socket, file);
    else
        http_answer_text(socket, 404, "there is no such page");
}

// The library cannot be trusted to find where a body ends, so none is let in.
static bool has_body(const Socket *socket) {
    char length[8];
    return lws_hdr_total_length(socket->wsi, WSI_TOKEN_HTTP_TRANSFER_ENCODING) > 0 ||
           !http_read_header(socket, WSI_TOKEN_HTTP_CONTENT_LENGTH, length, sizeof length) ||
           (length[0] && strcmp(length, "0") != 0);
}

bool routes_answer(Socket *socket, const char *path) {
    bool is_head = lws_hdr_total_length(socket->wsi, WSI_TOKEN_HEAD_URI) > 0;
    if (!is_head && lws_hdr_total_length(socket->wsi, WSI_TOKEN_GET_URI) == 0)
        return http_refuse(socket, 405, "only GET and HEAD are served");
    if (has_body(socket))
        return http_refuse(socket, 400, "no request takes a body");

    http_begin(socket, is_head, EXPORT_TIMEOUT_NS);
    if (strcmp(path, "/healthz") == 0)
        answer_health(socket);
    else if (strcmp(path, "/metrics") == 0)
        answer_metrics(socket);
    else if (strcmp(path, "/pattern.rle") == 0)
        answer_pattern(socket, is_head);
    else if (strcmp(path, "/ws") == 0)
        http_answer_text(socket, 426, "this is a WebSocket; a proxy must pass the upgrade on");
    else
        answer_page(socket, path);
    return true;
}
