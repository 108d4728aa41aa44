// From a file's bytes, as people save and paste them, to clean text.
#include "pattern/source.h"

#include "base/memory.h"
#include "pattern/gzip.h"
#include "pattern/span.h"

#include <iconv.h>
#include <string.h>

enum {
    MAX_GZIP_LAYERS = 2, // a web server may compress a compressed file
    STAND_IN_FOR_ZERO = 1,
    END_OF_FILE_MARK = 0x1A, // of DOS
};

#define MAGIC(offset, bytes) offset, bytes, sizeof(bytes) - 1

static const struct {
    size_t offset;
    const char *magic;
    size_t length;
    const char *kind;
} FOREIGN_FILES[] = {
    {MAGIC(0, "PK\x03\x04"), "zip archives"},
    {MAGIC(257, "ustar\0"), "tar archives"},
    {MAGIC(257, "ustar  \0"), "tar archives"},
    {MAGIC(0, "7z\xBC\xAF"), "7-Zip archives"},
    {MAGIC(4, "1AY&SY"), "bzip2 files"},
    {MAGIC(1, "7zXZ\0"), "xz files"},
    {MAGIC(0, "\x28\xB5\x2F\xFD"), "Zstandard files"},
    {MAGIC(0, "\x89PNG"), "PNG images"},
    {MAGIC(0, "GIF8"), "GIF images"},
    {MAGIC(0, "\xFF\xD8\xFF"), "JPEG images"},
    {MAGIC(0, "%PDF-"), "PDF documents"},
    {MAGIC(0, "{\\rtf"), "RTF documents"},
};

// What editors, web pages and forums put into text. None is shorter than what it stands for.
static const struct {
    const char *found;
    const char *meant;
} DISGUISES[] = {
    {"\t", " "},        {"\v", " "},      {"\f", " "},      {"\xA0", " "},   {"\u00A0", " "},
    {"\u2002", " "},    {"\u2003", " "},  {"\u2007", " "},  {"\u2009", " "}, {"\u200A", " "},
    {"\u202F", " "},    {"\u3000", " "},  {"\u00AD", ""},   {"\u200B", ""},  {"\u200C", ""},
    {"\u200D", ""},     {"\u200E", ""},   {"\u200F", ""},   {"\u2060", ""},  {"\uFEFF", ""},
    {"\u2010", "-"},    {"\u2011", "-"},  {"\u2013", "-"},  {"\u2212", "-"}, {"\u2026", "..."},
    {"\xC2\x85", "\n"}, {"\u2028", "\n"}, {"\u2029", "\n"}, {"`", ""},       {"[code]", ""},
    {"[/code]", ""},    {"<code>", ""},   {"</code>", ""},  {"<pre>", ""},   {"</pre>", ""},
    {"&nbsp;", " "},
};

static Span whole(const Buffer *text) {
    return (Span){text->data, text->data + text->length};
}

static bool refuse_foreign(Span bytes, Error *error) {
    for (size_t i = 0; i < ARRAY_LENGTH(FOREIGN_FILES); i++) {
        size_t length = FOREIGN_FILES[i].length;
        if (span_length(bytes) >= FOREIGN_FILES[i].offset + length &&
            memcmp(bytes.at + FOREIGN_FILES[i].offset, FOREIGN_FILES[i].magic, length) == 0)
            return error_set(error, ERROR_UNSUPPORTED,
                             "%s are not supported; patterns are plain text, or gzip of it",
                             FOREIGN_FILES[i].kind);
    }
    return true;
}

// By the byte-order mark, or by the zero bytes of ASCII. NULL for text that is read as it is.
static const char *wide_encoding(Span bytes) {
    const char *at = bytes.at;
    if (span_length(bytes) < 4)
        return NULL;
    if (memcmp(at, "\xFF\xFE\0\0", 4) == 0 || memcmp(at, "\0\0\xFE\xFF", 4) == 0)
        return at[0] ? "UTF-32LE" : "UTF-32BE";
    if (memcmp(at, "\xFF\xFE", 2) == 0 || (at[0] && !at[1] && at[2] && !at[3]))
        return "UTF-16LE";
    if (memcmp(at, "\xFE\xFF", 2) == 0 || (!at[0] && at[1] && !at[2] && at[3]))
        return "UTF-16BE";
    return NULL;
}

static bool convert(Span bytes, const char *encoding, Buffer *output, Error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return error_set(error, ERROR_UNSUPPORTED, "this system cannot read %s text", encoding);
    char *in = (char *)bytes.at;
    size_t in_left = span_length(bytes);
    size_t out_left = in_left / 2 * 3;
    char *out = buffer_extend(output, out_left);
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
    buffer_truncate(output, output->length - out_left);
    return !in_left || error_set(error, ERROR_BAD_PATTERN, "the %s text is damaged at byte %td",
                                 encoding, in - bytes.at);
}

// Copies one disguise as what it means, or one byte as it is. Returns where the input goes on.
static const char *copy_undisguised(Span rest, char **out) {
    for (size_t i = 0; i < ARRAY_LENGTH(DISGUISES); i++) {
        if (*rest.at == *DISGUISES[i].found && span_starts_with(rest, DISGUISES[i].found)) {
            *out = mempcpy(*out, DISGUISES[i].meant, strlen(DISGUISES[i].meant));
            return rest.at + strlen(DISGUISES[i].found);
        }
    }
    *(*out)++ = *rest.at;
    return rest.at + 1;
}

// Copies a line end and returns what follows. A CRLF that was converted twice is "\r\r\n".
static const char *copy_line_end(const char *at, char **out) {
    size_t length = at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 1;
    *(*out)++ = '\n';
    return at + length;
}

// Turns the "> " of quoted mail into indentation.
static void blank_quote_marks(Buffer *text) {
    if (!strchr(text->data, '>'))
        return;
    Span rest = whole(text);
    for (Span line; span_take_line(&rest, &line);)
        for (; line.at < line.end && is_one_of(*line.at, "> "); line.at++)
            text->data[line.at - text->data] = ' ';
}

// Works in place, since nothing grows.
static void clean(Buffer *text) {
    char special[ARRAY_LENGTH(DISGUISES) + 2] = "\r";
    for (size_t i = 0; i < ARRAY_LENGTH(DISGUISES); i++)
        if (!strchr(special, *DISGUISES[i].found))
            special[strlen(special)] = *DISGUISES[i].found;
    Span rest = whole(text);
    while (rest.at < rest.end && (rest.end[-1] == '\0' || rest.end[-1] == END_OF_FILE_MARK))
        rest.end--;
    buffer_truncate(text, span_length(rest));

    char *out = text->data;
    while (rest.at < rest.end) {
        size_t ordinary = strcspn(rest.at, special);
        if (ordinary) {
            if (out != rest.at)
                memmove(out, rest.at, ordinary);
            out += ordinary;
            rest.at += ordinary;
        } else if (*rest.at == '\0') {
            *out++ = STAND_IN_FOR_ZERO;
            rest.at++;
        } else {
            rest.at =
                *rest.at == '\r' ? copy_line_end(rest.at, &out) : copy_undisguised(rest, &out);
        }
    }
    buffer_truncate(text, (size_t)(out - text->data));
    blank_quote_marks(text);
}

// Makes `next` the text, and returns its bytes.
static Span move_on(Buffer *text, Buffer next) {
    buffer_free(text);
    *text = next;
    buffer_extend(text, 0);
    return whole(text);
}

bool source_decode(const void *bytes, size_t length, size_t max_bytes, Buffer *text, Error *error) {
    const char *start = length ? bytes : "";
    Span rest = {start, start + length};
    for (int layers = 0; gzip_detect(rest.at, span_length(rest)); layers++) {
        if (layers == MAX_GZIP_LAYERS)
            return error_set(error, ERROR_UNSUPPORTED,
                             "more than %d layers of gzip are not supported", layers);
        Buffer expanded = {0};
        bool ok = gzip_expand(rest.at, span_length(rest), max_bytes, &expanded, error);
        rest = move_on(text, expanded);
        if (!ok)
            return false;
    }
    if (span_length(rest) > max_bytes)
        return error_set(error, ERROR_TOO_LARGE, "the pattern text is over the limit of %zu bytes",
                         max_bytes);
    if (!refuse_foreign(rest, error))
        return false;

    const char *encoding = wide_encoding(rest);
    if (encoding) {
        Buffer converted = {0};
        bool ok = convert(rest, encoding, &converted, error);
        move_on(text, converted);
        if (!ok)
            return false;
    } else if (!text->data) {
        buffer_append(text, rest.at, span_length(rest));
    }
    clean(text);
    return true;
}
