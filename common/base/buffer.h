// A growing run of bytes.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Starts as {0}. Once anything is appended a zero byte follows the data, so text is a string.
typedef struct Buffer {
    char *data;
    size_t length;
    size_t capacity;
} Buffer;

// Leaves the buffer as {0}.
void buffer_free(Buffer *buffer);
void buffer_truncate(Buffer *buffer, size_t length);
// Removes that many bytes from its start.
void buffer_drop_front(Buffer *buffer, size_t length);

// Lengthens the buffer by `length` bytes and returns them, for the caller to fill.
char *buffer_extend(Buffer *buffer, size_t length);

void buffer_append(Buffer *buffer, const void *bytes, size_t length);
void buffer_append_text(Buffer *buffer, const char *text);
void buffer_append_char(Buffer *buffer, char c);
// Many times faster than buffer_printf().
void buffer_append_integer(Buffer *buffer, int64_t value);
void buffer_printf(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
