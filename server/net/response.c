// An HTTP response as bytes, which are taken a fragment at a time.
#include "net/response.h"

#include "base/memory.h"
#include "base/number.h"
#include "system/limits.h"

#include <stdlib.h>
#include <string.h>

struct Response {
    Buffer head;
    Buffer owned;
    const char *body;
    size_t body_length;
    size_t sent; // of the head and the body together
};

static void write_head(Buffer *head, const Answer *answer, size_t body_length) {
    static const struct {
        int status;
        const char *phrase, *headers;
    } statuses[] = {
        {200, "OK", ""},
        {304, "Not Modified", ""},
        {308, "Permanent Redirect", ""},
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
    if (!answer->may_be_framed)
        buffer_append_text(head, "X-Frame-Options: DENY\r\n");
    buffer_append_text(head, "X-Content-Type-Options: nosniff\r\n\r\n");
}

Response *response_create(const Answer *answer, bool is_head) {
    Response *response = memory_alloc(sizeof *response);
    response->body = answer->bytes;
    response->body_length = answer->length;
    if (answer->owned) {
        response->owned = *answer->owned;
        *answer->owned = (Buffer){0};
        response->body = response->owned.data;
        response->body_length = response->owned.length;
    }
    write_head(&response->head, answer, response->body_length);
    if (is_head)
        response->body_length = 0;
    return response;
}

void response_destroy(Response *response) {
    buffer_free(&response->head);
    buffer_free(&response->owned);
    free(response);
}

// The head is short, so it all goes with the first fragment.
size_t response_take(Response *response, char *bytes) {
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

bool response_is_taken(const Response *response) {
    return response->sent == response->head.length + response->body_length;
}

size_t response_owned_bytes(const Response *response) {
    return response->owned.length;
}
