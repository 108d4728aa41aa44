// Choosing, checking and writing an output file.
#include "cli/run_output.h"

#include "base/memory.h"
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
    {".cells", "cells"}, {".lif", "life105"}, {".life", "life105"},
    {".mc", "mc"},       {".png", "png"},     {".gif", "gif"},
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
    if (!format)
        return true;
    if (strcasecmp(format, "png") == 0)
        output->kind = OUTPUT_PNG;
    else if (strcasecmp(format, "gif") == 0)
        output->kind = OUTPUT_GIF;
    else if (!pattern_format_from_name(format, &output->format, error))
        return error_set(error, error->code, "%s, and png for a picture or gif for a timelapse",
                         error->message);
    return true;
}

bool output_check(const Output *output, Error *error) {
    if (output->path)
        return file_check_writable(output->path, error);
    return output->kind == OUTPUT_PATTERN || !isatty(STDOUT_FILENO) ||
           error_set(error, ERROR_STORAGE, "a terminal cannot show a %s; give an output file",
                     output->kind == OUTPUT_PNG ? "PNG" : "GIF");
}

static bool write_bytes(const char *path, const Buffer *bytes, Error *error) {
    if (path)
        return file_write(path, bytes, error);
    return fwrite(bytes->data, 1, bytes->length, stdout) == bytes->length ||
           error_set(error, ERROR_STORAGE, "cannot write to standard output: %s", strerror(errno));
}

bool output_write(const Output *output, const Buffer *bytes, Error *error) {
    if (!output->gzip)
        return write_bytes(output->path, bytes, error);
    Buffer packed = {0};
    gzip_compress(bytes->data, bytes->length, &packed);
    bool ok = write_bytes(output->path, &packed, error);
    buffer_free(&packed);
    return ok;
}
