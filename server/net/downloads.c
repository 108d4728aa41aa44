// Reading what a download asks for, and answering with its file.
#include "net/downloads.h"

#include "base/memory.h"
#include "net/etag.h"
#include "protocol/request.h"
#include "system/limits.h"

#include <stdio.h>
#include <string.h>

// Appends the query's "name=value" as a member of a JSON object. Other names are ignored, since
// links gather them.
static void append_field(Buffer *json, char *pair) {
    static const char *const names[] = {"x", "y", "w", "h", "size"};
    const char *name = strsep(&pair, "=");
    const char *digits = pair ? pair + (*pair == '-') : "";
    bool is_number = *digits && !digits[strspn(digits, "0123456789")];
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        if (strcmp(name, names[i]) == 0)
            buffer_printf(json, ",\"%s\":%s", name, is_number ? pair : "false");
}

// It goes by way of JSON, so that its checks and their messages are those of the socket.
bool downloads_read_picture_query(const HttpConnection *connection, Query *query, Error *error) {
    Buffer json = {0};
    buffer_append_text(&json, "{\"type\":\"picture\"");
    char pair[MAX_HEADER_BYTES];
    for (int i = 0; socket_read_parameter(http_socket(connection), i, pair, sizeof pair); i++)
        append_field(&json, pair);
    buffer_append_char(&json, '}');
    Request request;
    bool ok = request_parse(json.data, json.length, ROLE_VIEWER, false, &request, error);
    query->area = request.area;
    query->size = request.size;
    buffer_free(&json);
    return ok;
}

// A cache must ask each time, so that it never outlives a change of access or of the board.
static void answer_picture(HttpConnection *connection, const char *known_tags, bool has_token,
                           Buffer *png) {
    ETag tag = etag_of(png->data, png->length);
    bool unchanged = etag_is_known(tag.text, known_tags);
    char headers[KIB];
    snprintf(headers, sizeof headers, "ETag: \"%s\"\r\nCache-Control: %sno-cache\r\n", tag.text,
             has_token ? "private, " : "");
    http_answer(connection, &(Answer){.status = unchanged ? 304 : 200,
                                      .type = "image/png",
                                      .headers = headers,
                                      .unknown_length = unchanged,
                                      .owned = unchanged ? NULL : png});
}

void downloads_answer(HttpConnection *connection, QueryKind kind, const char *known_tags,
                      bool has_token, Buffer *body) {
    size_t held = http_stats(http_server_of(connection)).download_bytes;
    if (held > MIB && held + body->length > MAX_DOWNLOAD_BYTES)
        http_answer_text(connection, 503, "too many downloads are under way; try again soon");
    else if (kind == QUERY_PICTURE)
        answer_picture(connection, known_tags, has_token, body);
    else
        http_answer(connection, &(Answer){.status = 200, .owned = body});
}
