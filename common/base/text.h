// UTF-8 text that came from users.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether the bytes are well-formed UTF-8 with no NUL among them.
bool text_is_valid(const char *bytes, size_t length);

// Whether the string is valid and has no control characters, line breaks included.
bool text_is_plain(const char *text);

// Puts '?' in place of each byte that keeps the string from being plain.
void text_make_plain(char *text);

// The number of code points in a valid string.
size_t text_count_characters(const char *text);
// The length of its first so many characters, or of all of it.
size_t text_prefix_bytes(const char *text, size_t characters);
