// A growing run of bytes.
#include "base/buffer.h"

#include "base/memory.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}

void buffer_truncate(Buffer *buffer, size_t length) {
    assert(length <= buffer->length);
    buffer->length = length;
    if (buffer->data)
        buffer->data[length] = '\0';
}

void buffer_drop_front(Buffer *buffer, size_t length) {
    if (length == 0)
        return;
    memmove(buffer->data, buffer->data + length, buffer->length - length);
    buffer_truncate(buffer, buffer->length - length);
}

char *buffer_extend(Buffer *buffer, size_t length) {
    size_t start = buffer->length;
    buffer->length += length;
    if (buffer->length >= buffer->capacity)
        buffer->data = memory_reserve(buffer->data, &buffer->capacity, buffer->length + 1, 1);
    buffer->data[buffer->length] = '\0';
    return buffer->data + start;
}

void buffer_append(Buffer *buffer, const void *bytes, size_t length) {
    char *room = buffer_extend(buffer, length);
    if (length)
        memcpy(room, bytes, length);
}

void buffer_append_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_append_char(Buffer *buffer, char c) {
    *buffer_extend(buffer, 1) = c;
}

void buffer_append_integer(Buffer *buffer, int64_t value) {
    char digits[20];
    size_t start = sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        digits[--start] = '-';
    buffer_append(buffer, digits + start, sizeof digits - start);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    assert(length >= 0);

    char *room = buffer_extend(buffer, (size_t)length);
    va_start(arguments, format);
    vsnprintf(room, (size_t)length + 1, format, arguments);
    va_end(arguments);
}
