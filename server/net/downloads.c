// From `pattern.rle` and `picture.png` to a board's request, and from its result to a response.
#include "net/downloads.h"

#include "base/memory.h"
#include "net/etag.h"
#include "system/limits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Downloads {
    Gateway *gateway;
    Map by_connection;
};

typedef struct HttpDownload {
    Downloads *downloads;
    HttpConnection *connection;
    Request request; // which owns nothing
    char *token;     // or NULL
    bool wants_no_body;
    char known_tags[KIB];
    Visit visit;
} HttpDownload;

Downloads *downloads_create(Gateway *gateway) {
    Downloads *downloads = memory_alloc(sizeof *downloads);
    *downloads = (Downloads){gateway, map_make(sizeof(uint64_t))};
    return downloads;
}

void downloads_destroy(Downloads *downloads) {
    map_free(&downloads->by_connection);
    free(downloads);
}

// Answering

static void end(HttpDownload *download) {
    map_remove(&download->downloads->by_connection, &(uint64_t){(uintptr_t)download->connection});
    hosted_end_visit(&download->visit);
    free(download->token);
    free(download);
}

// A cache must ask each time, so that it never outlives a change of access or of the board.
static void answer_picture(const HttpDownload *download, Buffer *png) {
    ETag tag = etag_of(png->data, png->length);
    bool unchanged = etag_is_known(tag.text, download->known_tags);
    char headers[KIB];
    snprintf(headers, sizeof headers, "ETag: \"%s\"\r\nCache-Control: %sno-cache\r\n", tag.text,
             download->token ? "private, " : "");
    http_answer(download->connection, &(Answer){.status = unchanged ? 304 : 200,
                                                .type = "image/png",
                                                .headers = headers,
                                                .unknown_length = unchanged,
                                                .owned = unchanged ? NULL : png});
}

static void answer(const HttpDownload *download, Buffer *body) {
    HttpConnection *connection = download->connection;
    size_t held = http_stats(http_server_of(connection)).download_bytes;
    Error error;
    // The board may have been closed to them while they waited.
    if (!room_authorize(hosted_room(download->visit.board), download->visit.address,
                        download->token, &(Role){0}, &error))
        http_answer_error(connection, &error);
    else if (held > MIB && held + body->length > MAX_DOWNLOAD_BYTES)
        http_answer_text(connection, 503, "too many downloads are under way; try again soon");
    else if (download->request.type == REQUEST_PICTURE)
        answer_picture(download, body);
    else
        http_answer(connection, &(Answer){.status = 200, .owned = body});
}

void download_finish(void *download, Buffer *body, const Error *error) {
    if (body) {
        answer(download, body);
        buffer_free(body);
    } else {
        http_answer_error(((HttpDownload *)download)->connection, error);
    }
    end(download);
}

// Asking

static void ask_board(void *context, Room *room, const Error *error) {
    HttpDownload *download = context;
    Gateway *gateway = download->downloads->gateway;
    Address address = download->visit.address;
    Role role;
    Error refusal;
    if (error || !gateway_authorize(gateway, room, address, download->token, &role, &refusal)) {
        download_finish(download, NULL, error ? error : &refusal);
    } else if (download->wants_no_body) {
        http_answer(download->connection, &(Answer){.status = 200, .unknown_length = true});
        end(download);
    } else {
        gateway_download(gateway, room, address, role, download->request, download);
    }
}

static void begin(Downloads *downloads, HttpConnection *connection, Hosted *board, Request request,
                  bool wants_no_body) {
    HttpDownload *download = memory_alloc(sizeof *download);
    *download = (HttpDownload){
        .downloads = downloads,
        .connection = connection,
        .request = request,
        .token = http_read_token(connection),
        .wants_no_body = wants_no_body,
        .visit = {.address = http_client_address(connection),
                  .arrive = ask_board,
                  .context = download},
    };
    http_read_header(connection, HEADER_IF_NONE_MATCH, download->known_tags,
                     sizeof download->known_tags);
    map_put(&downloads->by_connection, &(uint64_t){(uintptr_t)connection}, download);
    hosted_begin_visit(board, &download->visit);
}

void downloads_begin_pattern(Downloads *downloads, HttpConnection *connection, Hosted *board,
                             bool is_head) {
    begin(downloads, connection, board, request_make(REQUEST_EXPORT), is_head);
}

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
static bool read_picture_request(const HttpConnection *connection, Request *request, Error *error) {
    Buffer json = {0};
    buffer_append_text(&json, "{\"type\":\"picture\"");
    char pair[MAX_HEADER_BYTES];
    for (int i = 0; socket_read_parameter(http_socket(connection), i, pair, sizeof pair); i++)
        append_field(&json, pair);
    buffer_append_char(&json, '}');
    bool ok = request_parse(json.data, json.length, ROLE_VIEWER, false, request, error);
    buffer_free(&json);
    return ok;
}

void downloads_begin_picture(Downloads *downloads, HttpConnection *connection, Hosted *board) {
    Request request;
    Error error;
    if (read_picture_request(connection, &request, &error))
        begin(downloads, connection, board, request, false);
    else
        http_answer_text(connection, 400, error.message);
}

void downloads_cancel(Downloads *downloads, HttpConnection *connection) {
    HttpDownload *download = map_get(&downloads->by_connection, &(uint64_t){(uintptr_t)connection});
    Room *room = hosted_room(download->visit.board);
    if (room)
        room_cancel_download(room, download);
    end(download);
}
