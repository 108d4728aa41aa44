// The URLs that a board is found at, and origins.
#include "net/url.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
#define UNRESERVED ALPHANUMERIC "-._~"

static int usual_port(bool secure) {
    return secure ? 443 : 80;
}

// Each of these returns what follows its part, or NULL.

static const char *read_scheme(const char *text, Url *url) {
    static const char *const schemes[] = {"http://", "https://", "ws://", "wss://"};
    for (size_t i = 0; i < ARRAY_LENGTH(schemes); i++) {
        url->secure = i % 2;
        if (strncasecmp(text, schemes[i], strlen(schemes[i])) == 0)
            return text + strlen(schemes[i]);
    }
    return NULL;
}

static const char *read_host(const char *text, Url *url) {
    bool bracketed = *text == '[';
    text += bracketed;
    size_t length = strspn(text, bracketed ? ALPHANUMERIC ":.%" : UNRESERVED);
    if (length == 0 || length >= sizeof url->host || (bracketed && text[length] != ']'))
        return NULL;
    for (size_t i = 0; i < length; i++)
        url->host[i] = (char)tolower((unsigned char)text[i]);
    return text + length + bracketed;
}

static const char *read_port(const char *text, Url *url) {
    url->port = usual_port(url->secure);
    if (*text != ':')
        return text;
    char *end;
    long port = strtol(text + 1, &end, 10);
    url->port = (int)port;
    return isdigit((unsigned char)text[1]) && port > 0 && port <= UINT16_MAX ? end : NULL;
}

static const char *read_path(const char *text, Url *url, bool is_socket) {
    size_t length = *text == '/' ? strspn(text, UNRESERVED "/%!$&'()*+,;=:@") : 0;
    const char *rest = text + length;
    if (length + 2 > sizeof url->path)
        return NULL;
    if (is_socket && length >= 3 && strncmp(rest - 3, "/ws", 3) == 0)
        length -= 2;
    memcpy(url->path, text, length);
    if (length == 0 || text[length - 1] != '/')
        url->path[length] = '/';
    return rest;
}

bool url_parse(const char *text, Url *url, Error *error) {
    *url = (Url){0};
    const char *rest = read_scheme(text, url);
    rest = rest ? read_host(rest, url) : NULL;
    rest = rest ? read_port(rest, url) : NULL;
    rest = rest ? read_path(rest, url, tolower((unsigned char)*text) == 'w') : NULL;
    if (rest && strchr("?#", *rest))
        return true;
    // A fragment may hold a token, which is not for error messages.
    return error_set(error, ERROR_BAD_REQUEST,
                     "\"%.*s\" is not a URL such as http://127.0.0.1:8080/ or https://example.org/",
                     (int)strcspn(text, "#"), text);
}

bool url_from_parts(bool secure, const char *authority, const char *path, Url *url) {
    *url = (Url){.secure = secure};
    const char *rest = read_host(authority, url);
    rest = rest ? read_port(rest, url) : NULL;
    rest = rest && !*rest ? read_path(path, url, false) : NULL;
    return rest && !*rest;
}

Url url_make(bool secure, const char *host, int port) {
    Url url = {.secure = secure, .port = port, .path = "/"};
    host += *host == '[';
    snprintf(url.host, sizeof url.host, "%.*s", (int)strcspn(host, "]"), host);
    return url;
}

void url_set_board(Url *url, const char *from, const char *to) {
    char ending[URL_PATH_SIZE];
    size_t ending_length = (size_t)snprintf(ending, sizeof ending, "/b/%s/", from);
    size_t length = strlen(url->path);
    if (length >= ending_length && strcmp(url->path + length - ending_length, ending) == 0)
        length -= ending_length - 1;
    snprintf(url->path + length, sizeof url->path - length, "b/%s/", to);
}

bool url_same_origin(const Url *a, const Url *b) {
    return a->secure == b->secure && a->port == b->port && strcmp(a->host, b->host) == 0;
}

void url_append_authority(Buffer *text, const Url *url) {
    buffer_printf(text, strchr(url->host, ':') ? "[%s]" : "%s", url->host);
    if (url->port != usual_port(url->secure))
        buffer_printf(text, ":%d", url->port);
}

void url_append(Buffer *text, const Url *url) {
    buffer_append_text(text, url->secure ? "https://" : "http://");
    url_append_authority(text, url);
    buffer_append_text(text, url->path);
}

void url_append_link(Buffer *text, const Url *url, const char *token) {
    url_append(text, url);
    buffer_append_text(text, "#token=");
    for (; *token; token++)
        buffer_printf(text, strchr(UNRESERVED, *token) ? "%c" : "%%%02X", (unsigned char)*token);
}
