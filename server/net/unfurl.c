// Writing Open Graph tags into the page.
#include "net/unfurl.h"

#include <assert.h>
#include <string.h>

#define SITE_NAME "Lifeboard"
// It has no figures, since chat programs keep it for days.
#define DESCRIPTION "Conway's Game of Life on a shared board. Open it to watch it live."

static void append_escaped(Buffer *html, const char *text) {
    for (; *text; text++)
        if (strchr("&<>\"'", *text))
            buffer_printf(html, "&#%d;", *text);
        else
            buffer_append_char(html, *text);
}

static void append_meta(Buffer *html, const char *attribute, const char *key, const char *content) {
    buffer_printf(html, "\n    <meta %s=\"%s\" content=\"", attribute, key);
    append_escaped(html, content);
    buffer_append_text(html, "\" />");
}

// As the page's script has it.
static void append_title(Buffer *html, const char *title) {
    buffer_append_text(html, "<title>");
    append_escaped(html, title);
    buffer_printf(html, "%s" SITE_NAME "</title>", title[0] ? " – " : "");
}

static void append_links(Buffer *html, const Url *url) {
    Buffer link = {0};
    url_append(&link, url);
    append_meta(html, "property", "og:url", link.data);
    buffer_append_text(&link, "picture.png");
    append_meta(html, "property", "og:image", link.data);
    append_meta(html, "property", "og:image:type", "image/png");
    append_meta(html, "property", "og:image:alt", "The board's live cells, in players' colours");
    // Discord and Slack read this too.
    append_meta(html, "name", "twitter:card", "summary_large_image");
    buffer_free(&link);
}

void unfurl_write_page(const PageFile *page, const char *title, const Url *url, Buffer *html) {
    const char *start = strstr(page->plain, "<title>");
    const char *end = strstr(page->plain, "</title>");
    assert(start && end);
    buffer_append(html, page->plain, (size_t)(start - page->plain));
    append_title(html, title);
    append_meta(html, "name", "description", DESCRIPTION);
    append_meta(html, "property", "og:type", "website");
    append_meta(html, "property", "og:site_name", SITE_NAME);
    append_meta(html, "property", "og:title", title[0] ? title : SITE_NAME);
    append_meta(html, "property", "og:description", DESCRIPTION);
    if (url)
        append_links(html, url);
    buffer_append_text(html, end + strlen("</title>"));
}
