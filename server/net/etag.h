// Entity tags, which spare a client what it has already.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct ETag {
    char text[21]; // without its quotes
} ETag;

// It tells nothing that the bytes do not.
ETag etag_of(const void *bytes, size_t length);
bool etag_is_known(const char *tag, const char *if_none_match);
