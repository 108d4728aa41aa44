// The files of web-client/, which embed_page.cmake builds into the program.
#pragma once

#include <stddef.h>

typedef struct PageFile {
    const char *path; // "/index.html"
    const char *type;
    const char *hash;  // of the contents
    const char *plain; // a zero byte follows it
    size_t plain_length;
    const char *gzip;
    size_t gzip_length;
} PageFile;

// It ends with one whose path is NULL.
extern const PageFile page_files[];
