// HTTP/1.1 on one socket: the request's headers, and a response that leaves in pieces.
#include "net/http.h"

#include "base/memory.h"
#include "base/number.h"

#include <stdlib.h>
#include <string.h>

struct Response {
    bool is_head;
    Buffer head; // empty until it is answered
    Buffer owned;
    const char *body;
    size_t body_length;
    size_t sent; // of the head and the body together
};

bool http_read_header(const Socket *socket, enum lws_token_indexes header, char *text,
                      size_t size) {
    int length = lws_hdr_copy(socket->wsi, text, (int)size, header);
    if (length <= 0)
        text[0] = '\0';
    return length >= 0;
}

Address http_client_address(const Socket *socket) {
    Net *net = socket->net;
    // It holds all the headers there can be, so a long one cannot hide the proxy's own entry.
    char forwarded[MAX_HEADER_BYTES + KIB];
    http_read_header(socket, WSI_TOKEN_X_FORWARDED_FOR, forwarded, sizeof forwarded);
    if (forwarded[0] && net->config.proxy_count == 0 && !net->warned_of_proxy) {
        char peer[ADDRESS_TEXT_SIZE];
        address_format(socket->peer, peer);
        log_write(&net->config.log, LOG_LEVEL_WARNING,
                  "ignoring X-Forwarded-For from %s; if that is your proxy, use --trusted-proxy, "
                  "or everyone behind it shares one address's limits and bans",
                  peer);
        net->warned_of_proxy = true;
    }
    return ip_follow_proxies(socket->peer, forwarded, net->config.proxies, net->config.proxy_count);
}

static void write_head(Buffer *head, const Answer *answer, size_t body_length) {
    static const struct {
        int status;
        const char *phrase, *headers;
    } statuses[] = {
        {200, "OK", ""},
        {304, "Not Modified", ""},
        {400, "Bad Request", ""},
        {401, "Unauthorized", "WWW-Authenticate: Bearer\r\n"},
        {403, "Forbidden", ""},
        {404, "Not Found", ""},
        {405, "Method Not Allowed", "Allow: GET, HEAD\r\n"},
        {413, "Content Too Large", ""},
        {426, "Upgrade Required", "Upgrade: websocket\r\n"},
        {429, "Too Many Requests", "Retry-After: 10\r\n"},
        {503, "Service Unavailable", "Retry-After: 10\r\n"},
    };
    size_t i = 0;
    while (i + 1 < ARRAY_LENGTH(statuses) && statuses[i].status != answer->status)
        i++;
    buffer_printf(head, "HTTP/1.1 %d %s\r\n%s", statuses[i].status, statuses[i].phrase,
                  statuses[i].headers);
    buffer_printf(head, "Content-Type: %s\r\n",
                  answer->type ? answer->type : "text/plain; charset=utf-8");
    if (!answer->unknown_length)
        buffer_printf(head, "Content-Length: %zu\r\n", body_length);
    buffer_append_text(head, answer->headers ? answer->headers : "Cache-Control: no-store\r\n");
    buffer_append_text(head, "X-Content-Type-Options: nosniff\r\n\r\n");
}

bool http_refuse(Socket *socket, int status, const char *message) {
    Buffer text = {0};
    write_head(&text, &(Answer){.status = status, .headers = "Connection: close\r\n"},
               strlen(message) + 1);
    if (!lws_hdr_total_length(socket->wsi, WSI_TOKEN_HEAD_URI))
        buffer_printf(&text, "%s\n", message);
    memcpy(socket->net->output + LWS_PRE, text.data, text.length);
    socket_write(socket, text.length, LWS_WRITE_HTTP);
    buffer_free(&text);
    return false;
}

void http_begin(Socket *socket, bool is_head, int64_t timeout_ns) {
    http_abandon(socket);
    socket->response = memory_alloc(sizeof *socket->response);
    socket->response->is_head = is_head;
    socket_extend(socket, timeout_ns);
}

static void await_reader(Socket *socket) {
    socket_extend(socket, socket->net->config.http_timeout_ns * STALLED_RESPONSE_TIMEOUTS);
    loop_serve_soon(socket);
}

void http_answer(Socket *socket, const Answer *answer) {
    Response *response = socket->response;
    response->body = answer->bytes;
    response->body_length = answer->length;
    if (answer->owned) {
        response->owned = *answer->owned;
        *answer->owned = (Buffer){0};
        response->body = response->owned.data;
        response->body_length = response->owned.length;
        socket->net->download_bytes += response->owned.length;
    }
    write_head(&response->head, answer, response->body_length);
    if (response->is_head)
        response->body_length = 0;
    await_reader(socket);
}

void http_answer_text(Socket *socket, int status, const char *message) {
    Buffer line = {0};
    buffer_printf(&line, "%s\n", message);
    http_answer(socket, &(Answer){.status = status, .owned = &line});
}

// The head is short, so it all goes with the first piece.
static size_t next_piece(Response *response, unsigned char *bytes) {
    size_t length = 0;
    if (response->sent == 0) {
        memcpy(bytes, response->head.data, response->head.length);
        length = response->sent = response->head.length;
    }
    size_t start = response->sent - response->head.length;
    size_t count = number_min(response->body_length - start, FRAGMENT_BYTES - length);
    if (count > 0)
        memcpy(bytes + length, response->body + start, count);
    response->sent += count;
    return length + count;
}

static bool has_unsent(const Response *response) {
    return response && response->sent < response->head.length + response->body_length;
}

bool http_write(Socket *socket) {
    if (!socket || !socket->response || socket->response->head.length == 0)
        return true;
    unsigned char *bytes = socket->net->output + LWS_PRE;
    if (has_unsent(socket->response) &&
        !socket_write(socket, next_piece(socket->response, bytes), LWS_WRITE_HTTP))
        return false;
    await_reader(socket);
    if (has_unsent(socket->response) || lws_partial_buffered(socket->wsi))
        return true;

    http_abandon(socket);
    socket_extend(socket, socket->net->config.http_timeout_ns);
    socket->has_input = true; // the library may hold the next request
    return lws_http_transaction_completed(socket->wsi) == 0;
}

void http_abandon(Socket *socket) {
    Response *response = socket->response;
    if (!response)
        return;
    if (response->head.length == 0)
        hub_cancel_export(socket->net->hub, socket);
    socket->net->download_bytes -= response->owned.length;
    buffer_free(&response->head);
    buffer_free(&response->owned);
    free(response);
    socket->response = NULL;
}
