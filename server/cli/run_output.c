// Where the result of `lifeboard run` goes, and in which form.
#include "cli/run_output.h"

#include "base/memory.h"
#include "cli/run_picture.h"
#include "pattern/gzip.h"
#include "system/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const struct {
    const char *extension;
    const char *format;
} EXTENSIONS[] = {
    {".cells", "cells"}, {".lif", "life105"}, {".life", "life105"}, {".mc", "mc"}, {".png", "png"},
};

static bool ends_with(const char *path, size_t length, const char *ending) {
    return length >= strlen(ending) &&
           strncasecmp(path + length - strlen(ending), ending, strlen(ending)) == 0;
}

bool output_choose(const char *path, const char *format, Output *output, Error *error) {
    const char *name = path ? path : "-";
    size_t length = strlen(name);
    *output = (Output){
        .path = strcmp(name, "-") == 0 || strcmp(name, "/dev/stdout") == 0 ? NULL : name,
        .gzip = ends_with(name, length, ".gz"),
    };
    if (output->gzip)
        length -= strlen(".gz");
    for (size_t i = 0; !format && i < ARRAY_LENGTH(EXTENSIONS); i++)
        if (ends_with(name, length, EXTENSIONS[i].extension))
            format = EXTENSIONS[i].format;
    output->png = format && strcasecmp(format, "png") == 0;
    return !format || output->png || pattern_format_from_name(format, &output->format, error) ||
           error_set(error, error->code, "%s, and png for a picture", error->message);
}

bool output_check(const Output *output, Error *error) {
    if (output->path)
        return file_check_writable(output->path, error);
    return !output->png || !isatty(STDOUT_FILENO) ||
           error_set(error, ERROR_STORAGE, "a terminal cannot show a PNG; give --output");
}

bool output_write(const Output *output, const Pattern *pattern, Error *error) {
    // Nothing is written that would be too long to read back.
    Buffer bytes = {0};
    bool ok = output->png
                  ? run_write_png(pattern, &bytes, error)
                  : pattern_write(pattern, output->format, PATTERN_MAX_TEXT_BYTES, &bytes, error);
    if (ok && output->gzip) {
        Buffer plain = bytes;
        bytes = (Buffer){0};
        gzip_compress(plain.data, plain.length, &bytes);
        buffer_free(&plain);
    }
    if (ok && output->path)
        ok = file_write(output->path, &bytes, error);
    else if (ok && fwrite(bytes.data, 1, bytes.length, stdout) != bytes.length)
        ok =
            error_set(error, ERROR_STORAGE, "cannot write to standard output: %s", strerror(errno));
    buffer_free(&bytes);
    return ok;
}
