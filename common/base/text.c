// UTF-8 text that came from users.
#include "base/text.h"

#include <stdint.h>
#include <string.h>

static bool is_continuation(unsigned char byte) {
    return (byte & 0xC0) == 0x80;
}

// Returns the length of the character at `bytes`, or 0 if it is malformed.
static size_t decode(const char *bytes, size_t available, uint32_t *code_point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)bytes[0];
    *code_point = lead;
    if (lead < 0x80)
        return 1;

    size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (is_continuation(lead) || lead > 0xF4 || length > available)
        return 0;
    *code_point &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation((unsigned char)bytes[i]))
            return 0;
        *code_point = *code_point << 6 | (bytes[i] & 0x3F);
    }
    bool surrogate = *code_point >= 0xD800 && *code_point <= 0xDFFF;
    return *code_point < smallest[length] || *code_point > 0x10FFFF || surrogate ? 0 : length;
}

// The length of the longest start of the string that is plain.
static size_t plain_length(const char *text) {
    size_t length = strlen(text);
    size_t at = 0;
    while (at < length) {
        uint32_t c;
        size_t step = decode(text + at, length - at, &c);
        if (!step || c < 0x20 || (c >= 0x7F && c < 0xA0) || c == 0x2028 || c == 0x2029)
            break;
        at += step;
    }
    return at;
}

bool text_is_valid(const char *bytes, size_t length) {
    for (size_t at = 0; at < length;) {
        uint32_t code_point;
        size_t step = decode(bytes + at, length - at, &code_point);
        if (!step || !code_point)
            return false;
        at += step;
    }
    return true;
}

bool text_is_plain(const char *text) {
    return text[plain_length(text)] == '\0';
}

void text_make_plain(char *text) {
    for (text += plain_length(text); *text; text += plain_length(text))
        *text = '?';
}

size_t text_count_characters(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += !is_continuation((unsigned char)*text);
    return count;
}

size_t text_prefix_bytes(const char *text, size_t characters) {
    size_t length = 0;
    while (text[length] && (is_continuation((unsigned char)text[length]) || characters-- > 0))
        length++;
    return length;
}
