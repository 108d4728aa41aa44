// How to reach NATS, and the checks that need no connection.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum {
    MAX_NATS_SITE_BYTES = 64,
};

// Errors call each of these by its flag.
typedef struct NatsSettings {
    const char *const *urls; // of one cluster
    size_t url_count;
    const char *site;
    const char *creds, *ca_file, *cert, *key; // paths, or NULL
} NatsSettings;

// The checks whose failure is wrong usage.
bool nats_settings_check(const NatsSettings *settings, Error *error);
bool nats_settings_check_files(const NatsSettings *settings, Error *error);
bool nats_settings_want_tls(const NatsSettings *settings);

typedef struct NatsCreds {
    Buffer text;
    const char *jwt, *seed; // in that text
} NatsCreds;

// Free the text even if it fails.
bool nats_creds_read(const char *path, NatsCreds *creds, Error *error);

// The end of a URL that has been checked: its host and port, without any password.
const char *nats_url_host(const char *url);
