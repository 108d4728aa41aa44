// Where the result of `lifeboard run` goes, and in which form.
#include "cli/run_output.h"

#include "base/memory.h"
#include "cli/run_png.h"
#include "pattern/gzip.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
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
    output->png = format && strcmp(format, "png") == 0;
    return !format || output->png || pattern_format_from_name(format, &output->format, error) ||
           error_set(error, error->code, "%s, and png for a picture", error->message);
}

static bool fail(Error *error, const char *path) {
    return error_set(error, ERROR_STORAGE, "cannot write %s: %s", path, strerror(errno));
}

bool output_check(const Output *output, Error *error) {
    const char *path = output->path;
    if (!path)
        return !output->png || !isatty(STDOUT_FILENO) ||
               error_set(error, ERROR_STORAGE, "a terminal cannot show a PNG; give --output");
    struct stat status;
    if (stat(path, &status) == 0) {
        errno = EISDIR;
        return (!S_ISDIR(status.st_mode) && access(path, W_OK) == 0) || fail(error, path);
    }
    char *copy = memory_copy(path, strlen(path));
    bool ok = access(dirname(copy), W_OK | X_OK) == 0 || fail(error, path);
    free(copy);
    return ok;
}

// Closes the stream either way.
static bool write_and_close(FILE *stream, const Buffer *bytes, bool sync) {
    if (!stream)
        return false;
    bool ok = fwrite(bytes->data, 1, bytes->length, stream) == bytes->length &&
              fflush(stream) == 0 && (!sync || fsync(fileno(stream)) == 0);
    return fclose(stream) == 0 && ok;
}

// Writes a draft beside the file and renames it. Signals wait, so that no draft is left behind.
static bool replace_file(const char *path, mode_t mode, const Buffer *bytes, Error *error) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);

    Buffer draft = {0};
    buffer_printf(&draft, "%s.XXXXXX", path);
    int file = mkostemp(draft.data, O_CLOEXEC);
    if (file >= 0)
        fchmod(file, mode); // some file systems have no modes
    bool ok = (file >= 0 && write_and_close(fdopen(file, "w"), bytes, true) &&
               rename(draft.data, path) == 0) ||
              fail(error, path);
    if (!ok && file >= 0)
        unlink(draft.data);
    buffer_free(&draft);

    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

static bool write_file(const char *path, const Buffer *bytes, Error *error) {
    signal(SIGXFSZ, SIG_IGN); // a limit on file sizes is then an error like any other
    struct stat status;
    if (stat(path, &status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        return replace_file(path, DEFFILEMODE & ~mask, bytes, error);
    }
    // A pipe or a device must stay what it is, and a link must keep pointing to the file.
    char *target = S_ISREG(status.st_mode) ? realpath(path, NULL) : NULL;
    bool ok = target ? replace_file(target, status.st_mode & ACCESSPERMS, bytes, error)
                     : write_and_close(fopen(path, "we"), bytes, false) || fail(error, path);
    free(target);
    return ok;
}

bool output_write(const Output *output, const Pattern *pattern, Error *error) {
    // Nothing is written that would be too long to read back.
    Buffer bytes = {0};
    bool ok = output->png
                  ? image_encode_png(pattern->shape, &bytes, error)
                  : pattern_write(pattern, output->format, PATTERN_MAX_TEXT_BYTES, &bytes, error);
    if (ok && output->gzip) {
        Buffer plain = bytes;
        bytes = (Buffer){0};
        gzip_compress(plain.data, plain.length, &bytes);
        buffer_free(&plain);
    }
    if (ok && output->path)
        ok = write_file(output->path, &bytes, error);
    else if (ok && fwrite(bytes.data, 1, bytes.length, stdout) != bytes.length)
        ok = fail(error, "to standard output");
    buffer_free(&bytes);
    return ok;
}
