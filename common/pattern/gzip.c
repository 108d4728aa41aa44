// gzip, both ways.
#include "pattern/gzip.h"

#include "base/memory.h"

#include <limits.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    GZIP_WINDOW_BITS = 16 + MAX_WBITS,
    DEFAULT_MEMORY_LEVEL = 8,
    BLOCK_BYTES = 32 << 10,
};

bool gzip_detect(const void *bytes, size_t length) {
    return length >= 2 && memcmp(bytes, "\x1f\x8b", 2) == 0;
}

// zlib counts in unsigned ints, so it is shown the input a part at a time.
static size_t offer_input(z_stream *stream, const unsigned char *end) {
    size_t left = (size_t)(end - stream->next_in);
    stream->avail_in = left < UINT_MAX ? (unsigned)left : UINT_MAX;
    return left;
}

static bool is_padding(const unsigned char *at, const unsigned char *end) {
    while (at < end && (*at == '\0' || *at == '\n' || *at == '\r'))
        at++;
    return at == end;
}

bool gzip_expand(const void *bytes, size_t length, size_t max_bytes, size_t keep_bytes,
                 Buffer *output, size_t *total, Error *error) {
    const unsigned char *start = bytes;
    const unsigned char *end = start + length;
    z_stream stream = {.next_in = bytes};
    int status = inflateInit2(&stream, GZIP_WINDOW_BITS);
    for (*total = 0; status == Z_OK && *total <= max_bytes;) {
        unsigned char block[BLOCK_BYTES];
        stream.next_out = block;
        stream.avail_out = sizeof block;
        offer_input(&stream, end);
        status = inflate(&stream, Z_NO_FLUSH);
        size_t made = sizeof block - stream.avail_out;
        size_t room = keep_bytes - output->length;
        buffer_append(output, block, made < room ? made : room);
        *total += made;
        if (status == Z_STREAM_END && !is_padding(stream.next_in, end))
            status = inflateReset(&stream);
    }

    bool whole = status == Z_STREAM_END && *total <= max_bytes;
    if (*total > max_bytes)
        error_format(error, ERROR_TOO_LARGE,
                     "the gzip data expands past the limit of %zu bytes of pattern text",
                     max_bytes);
    else if (status == Z_BUF_ERROR)
        error_format(error, ERROR_BAD_PATTERN, "the gzip data is cut short");
    else if (!whole)
        error_format(error, ERROR_BAD_PATTERN, "the gzip data is damaged near byte %td: %s",
                     stream.next_in - start, stream.msg ? stream.msg : zError(status));
    inflateEnd(&stream);
    return whole;
}

void gzip_compress(const void *bytes, size_t length, Buffer *output) {
    z_stream stream = {.next_in = bytes};
    const unsigned char *end = stream.next_in + length;
    int status = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                              DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    memory_check(stream.state);
    while (status == Z_OK) {
        unsigned char block[BLOCK_BYTES];
        stream.next_out = block;
        stream.avail_out = sizeof block;
        size_t left = offer_input(&stream, end);
        status = deflate(&stream, left == stream.avail_in ? Z_FINISH : Z_NO_FLUSH);
        buffer_append(output, block, sizeof block - stream.avail_out);
    }
    deflateEnd(&stream);
}
