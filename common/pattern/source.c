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

// What editors, web pages and forums put into text. None is shorter than what it stands for. Those
// with the same first byte stand together, and one that begins another stands after it.
static const struct {
    const char *found;
    const char *meant;
} DISGUISES[] = {
    {"\r\r\n", "\n"}, // a CRLF that was converted twice
    {"\r\n", "\n"},    {"\r", "\n"},     {"\t", " "},      {"\v", " "},        {"\f", " "},
    {"\xA0", " "},     {"\u00A0", " "},  {"\u00AD", ""},   {"\xC2\x85", "\n"}, {"\u2002", " "},
    {"\u2003", " "},   {"\u2007", " "},  {"\u2009", " "},  {"\u200A", " "},    {"\u202F", " "},
    {"\u200B", ""},    {"\u200C", ""},   {"\u200D", ""},   {"\u200E", ""},     {"\u200F", ""},
    {"\u2060", ""},    {"\u2010", "-"},  {"\u2011", "-"},  {"\u2013", "-"},    {"\u2212", "-"},
    {"\u2026", "..."}, {"\u2028", "\n"}, {"\u2029", "\n"}, {"\u3000", " "},    {"\uFEFF", ""},
    {"`", ""},         {"[code]", ""},   {"[/code]", ""},  {"<code>", ""},     {"</code>", ""},
    {"<pre>", ""},     {"</pre>", ""},   {"&nbsp;", " "},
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

// Copies a disguise as what it means, or else one byte as it is, and returns where the input goes
// on. Those from `first` on begin with that byte.
static const char *copy_undisguised(Span rest, size_t first, char **out) {
    for (size_t i = first; i < ARRAY_LENGTH(DISGUISES) && *DISGUISES[i].found == *rest.at; i++) {
        const char *found = DISGUISES[i].found;
        if (!span_starts_with(rest, found))
            continue;
        for (const char *meant = DISGUISES[i].meant; *meant; meant++)
            *(*out)++ = *meant;
        return rest.at + strlen(found);
    }
    *(*out)++ = *rest.at ? *rest.at : STAND_IN_FOR_ZERO;
    return rest.at + 1;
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
    char special[ARRAY_LENGTH(DISGUISES) + 1] = ""; // the bytes that disguises begin with
    uint8_t first[UINT8_MAX + 1] = {0};             // for each, the first of those disguises
    for (size_t i = 0; i < ARRAY_LENGTH(DISGUISES); i++) {
        if (is_one_of(*DISGUISES[i].found, special))
            continue;
        special[strlen(special)] = *DISGUISES[i].found;
        first[(unsigned char)*DISGUISES[i].found] = (uint8_t)i;
    }

    Span rest = whole(text);
    while (rest.at < rest.end && (rest.end[-1] == '\0' || rest.end[-1] == END_OF_FILE_MARK))
        rest.end--;
    buffer_truncate(text, span_length(rest));

    char *out = text->data;
    while (rest.at < rest.end) {
        size_t disguise = first[(unsigned char)*rest.at];
        if (!*rest.at || *rest.at == *DISGUISES[disguise].found) {
            rest.at = copy_undisguised(rest, disguise, &out);
            continue;
        }
        size_t ordinary = strcspn(rest.at, special);
        if (out != rest.at)
            memmove(out, rest.at, ordinary);
        out += ordinary;
        rest.at += ordinary;
    }
    buffer_truncate(text, (size_t)(out - text->data));
    blank_quote_marks(text);
}

static void replace_text(Buffer *text, Buffer next) {
    buffer_free(text);
    *text = next;
    buffer_extend(text, 0); // so that even empty text has data
}

// Takes off one layer of gzip. Only the innermost is sampled, since half a layer cannot be read.
static bool gunzip(Span packed, size_t max_bytes, bool trial, Source *source, Error *error) {
    Buffer expanded = {0};
    bool ok = gzip_expand(packed.at, span_length(packed), max_bytes,
                          trial ? SOURCE_SAMPLE_BYTES : max_bytes, &expanded,
                          &source->expanded_bytes, error);
    source->is_sample = expanded.length < source->expanded_bytes;
    if (ok && source->is_sample && gzip_detect(expanded.data, expanded.length)) {
        buffer_free(&expanded);
        return gunzip(packed, max_bytes, false, source, error);
    }
    replace_text(&source->text, expanded);
    return ok;
}

bool source_decode(const void *bytes, size_t length, size_t max_bytes, bool trial, Source *source,
                   Error *error) {
    *source = (Source){.expanded_bytes = length};
    Buffer *text = &source->text;
    const char *start = length ? bytes : "";
    Span rest = {start, start + length};
    for (int layers = 0; gzip_detect(rest.at, span_length(rest)); layers++) {
        if (layers == MAX_GZIP_LAYERS)
            return error_set(error, ERROR_UNSUPPORTED,
                             "more than %d layers of gzip are not supported", layers);
        if (!gunzip(rest, max_bytes, trial, source, error))
            return false;
        rest = whole(text);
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
        replace_text(text, converted);
        if (!ok && !source->is_sample) // which may end within a character
            return false;
    } else if (!text->data) {
        buffer_append(text, rest.at, span_length(rest));
    }
    clean(text);
    return true;
}
