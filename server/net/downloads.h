// Downloads: the HTTP requests that a board answers, and may have to wake for.
#pragma once

#include "gateway/gateway.h"
#include "net/http.h"

typedef struct Downloads Downloads;

Downloads *downloads_create(Gateway *gateway);
// Every connection has been closed by now.
void downloads_destroy(Downloads *downloads);

// These answer now or later, unless the download is cancelled first.
void downloads_begin_pattern(Downloads *downloads, HttpConnection *connection, Hosted *board,
                             bool is_head);
void downloads_begin_picture(Downloads *downloads, HttpConnection *connection, Hosted *board);
void downloads_cancel(Downloads *downloads, HttpConnection *connection);

// For the gateway's Transport.
void download_finish(void *download, Buffer *body, const Error *error);
