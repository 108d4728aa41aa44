// Downloads: `pattern.rle` and `picture.png`.
#pragma once

#include "gateway/query.h"
#include "net/http.h"

// Fills in the rectangle and size that the URL asks for.
bool downloads_read_picture_query(const HttpConnection *connection, Query *query, Error *error);
// It may take the body over.
void downloads_answer(HttpConnection *connection, QueryKind kind, const char *known_tags,
                      bool has_token, Buffer *body);
