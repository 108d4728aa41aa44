// Picks things out of a server's message. docs/protocol.md gives the packed encoding.
#include "scan.h"

#include <stdlib.h>
#include <string.h>

int64_t scan_number(const char *text, const char *key) {
    const char *found = strstr(text, key);
    return found ? strtoll(found + strlen(key), NULL, 10) : -1;
}

const char *scan_chunks(const char *text) {
    static const char key[] = "\"chunks\":[";
    const char *found = strstr(text, key);
    return found ? found + sizeof key - 1 : NULL;
}

bool scan_next_chunk(const char **cursor, ScannedChunk *chunk) {
    if (!*cursor || **cursor == ']')
        return false;
    char *end;
    chunk->column = strtoll(*cursor + (**cursor == ','), &end, 10);
    chunk->row = strtoll(end + 1, &end, 10);
    chunk->digits = end + 2;
    *cursor = strchr(chunk->digits, '"') + 1;
    return true;
}

typedef struct Bits {
    const char *digits;
    size_t position;
} Bits;

static int read_bits(Bits *bits, int count) {
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    int value = 0;
    for (; count > 0; count--, bits->position++) {
        const char *digit = strchr(alphabet, bits->digits[bits->position / 6]);
        if (!digit)
            abort(); // the text ended early
        value = value << 1 | (int)((digit - alphabet) >> (5 - bits->position % 6) & 1);
    }
    return value;
}

size_t scan_flipped(const ScannedChunk *chunk, int *pixels, size_t capacity) {
    Bits bits = {chunk->digits, 1}; // after the `replace` bit
    bool is_empty = !read_bits(&bits, 1);
    if (is_empty || read_bits(&bits, 1))
        return 0;
    int k = read_bits(&bits, 4);
    size_t count = read_bits(&bits, 13), listed = 0;
    for (int pixel = -1; listed < count && listed < capacity;) {
        int high = 0;
        while (!read_bits(&bits, 1))
            high++;
        pixel += (high << k | read_bits(&bits, k)) + 1;
        pixels[listed++] = pixel;
    }
    return listed;
}
