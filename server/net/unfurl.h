// The tags from which chat programs unfurl a link to a board: its title, and its picture.
#pragma once

#include "net/page.h"
#include "net/url.h"

// Appends the page with those tags in place of its <title>. `title` may be empty. `url` is the
// board's, or NULL if that is not known.
void unfurl_write_page(const PageFile *page, const char *title, const Url *url, Buffer *html);
