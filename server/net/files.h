// Serving the page's files.
#pragma once

#include "gateway/query.h"
#include "net/http.h"
#include "system/limits.h"

// `route` is the path beneath a board's.
void files_answer(HttpConnection *connection, const char *route);
// The same beneath a board that there is not.
void files_answer_no_board(HttpConnection *connection, const char *route);

// The page itself tells of its board, so it is answered later, from what was read of the request.

typedef struct FileWishes {
    char known_tags[KIB];
    bool accepts_gzip;
} FileWishes;

// Where the client finds the main board.
typedef struct PageSite {
    Url url;
    bool has_url, is_local;
} PageSite;

bool files_is_page(const char *route);
FileWishes files_read_wishes(const HttpConnection *connection);
PageSite files_read_site(const HttpConnection *connection);
void files_answer_page(HttpConnection *connection, const FileWishes *wishes, const PageSite *site,
                       const char *board, const Description *description);
