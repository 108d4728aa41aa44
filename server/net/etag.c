// Making and matching entity tags.
#include "net/etag.h"

#include "system/secret.h"

#include <stdio.h>
#include <string.h>

ETag etag_of(const void *bytes, size_t length) {
    Digest digest = secret_digest_bytes(bytes, length);
    ETag tag;
    for (size_t i = 0; i < sizeof tag.text / 2; i++)
        snprintf(tag.text + 2 * i, 3, "%02x", digest.bytes[i]);
    return tag;
}

bool etag_is_known(const char *tag, const char *if_none_match) {
    return strstr(if_none_match, tag) || strcmp(if_none_match, "*") == 0;
}
