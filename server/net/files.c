// The page's files, with their encodings, tags and policy.
#include "net/files.h"

#include "net/etag.h"
#include "net/unfurl.h"
#include "pattern/gzip.h"
#include "system/limits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CONTENT_SECURITY_POLICY                                                                    \
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "                \
    "img-src 'self' data: blob:; base-uri 'none'; form-action 'none'"

#define PAGE_FILE "/index.html"
// It acts for nobody, so it alone may be framed.
#define EMBED_FILE "/embed.html"

#define HTML_HEAD(title)                                                                           \
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"                              \
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"                   \
    "<meta name=\"color-scheme\" content=\"dark light\">\n<title>" title "</title>\n"

static const char *file_path_of(const char *route) {
    return strcmp(route, "/") == 0 ? PAGE_FILE : strcmp(route, "/embed") == 0 ? EMBED_FILE : route;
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

FileWishes files_read_wishes(const HttpConnection *connection) {
    FileWishes wishes = {.accepts_gzip = accepts_gzip(connection)};
    http_read_header(connection, HEADER_IF_NONE_MATCH, wishes.known_tags, sizeof wishes.known_tags);
    return wishes;
}

static void compress(Buffer *text) {
    Buffer plain = *text;
    *text = (Buffer){0};
    gzip_compress(plain.data, plain.length, text);
    buffer_free(&plain);
}

// `rewritten` stands in for the file's contents, unless it is NULL.
static void answer_file(HttpConnection *connection, const FileWishes *wishes, const PageFile *file,
                        Buffer *rewritten) {
    ETag own = rewritten ? etag_of(rewritten->data, rewritten->length) : (ETag){0};
    const char *tag = rewritten ? own.text : file->hash;
    bool unchanged = etag_is_known(tag, wishes->known_tags);
    bool gzip = !unchanged && wishes->accepts_gzip;
    bool may_be_framed = strcmp(file->path, EMBED_FILE) == 0;

    // The tag is weak because both encodings share it. What is rewritten depends on headers that a
    // client can forge, so no cache may pass it on to another.
    char headers[KIB];
    snprintf(headers, sizeof headers,
             "ETag: W/\"%s\"\r\nCache-Control: %sno-cache\r\nVary: Accept-Encoding\r\n%s"
             "Content-Security-Policy: " CONTENT_SECURITY_POLICY "%s\r\n"
             "Referrer-Policy: no-referrer\r\n",
             tag, rewritten ? "private, " : "", gzip ? "Content-Encoding: gzip\r\n" : "",
             may_be_framed ? "" : "; frame-ancestors 'none'");
    Answer answer = {
        .status = 200, .type = file->type, .headers = headers, .may_be_framed = may_be_framed};
    if (unchanged) {
        answer.status = 304;
        answer.unknown_length = true;
    } else if (rewritten) {
        if (gzip)
            compress(rewritten);
        answer.owned = rewritten;
    } else {
        answer.bytes = gzip ? file->gzip : file->plain;
        answer.length = gzip ? file->gzip_length : file->plain_length;
    }
    http_answer(connection, &answer);
}

// NULL if there is none.
static const PageFile *find_file(const char *path) {
    const PageFile *file = page_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    return file->path ? file : NULL;
}

void files_answer(HttpConnection *connection, const char *route) {
    const PageFile *file = find_file(file_path_of(route));
    FileWishes wishes = files_read_wishes(connection);
    if (file)
        answer_file(connection, &wishes, file, NULL);
    else
        http_answer_text(connection, 404, "there is no such page");
}

bool files_is_page(const char *route) {
    return strcmp(file_path_of(route), PAGE_FILE) == 0;
}

PageSite files_read_site(const HttpConnection *connection) {
    PageSite site = {.is_local = http_is_local(connection)};
    site.has_url = http_site_url(connection, &site.url);
    return site;
}

// A blank main board on someone's own machine has no title or picture to show, and no address at
// which a chat program could find it.
void files_answer_page(HttpConnection *connection, const FileWishes *wishes, const PageSite *site,
                       const char *board, const Description *description) {
    const PageFile *page = find_file(PAGE_FILE);
    bool is_blank = !board[0] && !description->title[0] && !description->has_cells;
    if (!description->is_public || (is_blank && site->is_local)) {
        answer_file(connection, wishes, page, NULL);
        return;
    }
    Url url = site->url;
    if (site->has_url && board[0])
        url_set_board(&url, "", board);
    Buffer html = {0};
    unfurl_write_page(page, description->title, site->has_url ? &url : NULL, &html);
    answer_file(connection, wishes, page, &html);
    buffer_free(&html);
}

void files_answer_no_board(HttpConnection *connection, const char *route) {
    // The link is relative, so it is right under a proxy's sub-path.
    static const char page[] = HTML_HEAD("No such board") //
        "<body style=\"margin: 25vh 1em; text-align: center; font: 15px system-ui, sans-serif\">\n"
        "<h1>There is no such board</h1>\n<p>It may have been deleted, or the link may be wrong.\n"
        "<p><a href=\"../../\">Go to the main board</a>\n";
    static const char embed[] = HTML_HEAD("Lifeboard") //
        "<p style=\"position: fixed; inset: 0; margin: 0; display: grid; place-items: center; "
        "font: 15px system-ui, sans-serif; opacity: 0.7\">This board is no longer here.\n";
    const char *path = file_path_of(route);
    const char *html = strcmp(path, PAGE_FILE) == 0    ? page
                       : strcmp(path, EMBED_FILE) == 0 ? embed
                                                       : NULL;
    if (html)
        http_answer(connection, &(Answer){.status = 404,
                                          .type = "text/html; charset=utf-8",
                                          .may_be_framed = html == embed,
                                          .bytes = html,
                                          .length = strlen(html)});
    else
        http_answer_text(connection, 404, "there is no such board");
}
