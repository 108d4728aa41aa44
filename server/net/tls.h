// Certificates, which we load ourselves in order to say what is wrong with one.
#pragma once

#include "base/error.h"

#include <openssl/ssl.h>
#include <stdint.h>

// A server's certificate chain and key, in PEM files that may be renewed while it runs.
typedef struct Certificate {
    const char *cert_path, *key_path;
    SSL_CTX *context; // where it is installed; not owned
    uint64_t stamp;   // of the files when they were last read
} Certificate;

bool certificate_check(Certificate *certificate, Error *error);
bool certificate_install(Certificate *certificate, SSL_CTX *context);
// Installs it anew if the files have changed. On failure the old one stays.
bool certificate_refresh(Certificate *certificate, Error *error);

// A client's context. It trusts only the first certificate in `pinned_path` if that is given.
// Otherwise it wants one for `host`, from an authority in `ca_path`, or the system's if that is
// NULL.
SSL_CTX *tls_make_client_context(const char *host, const char *pinned_path, const char *ca_path,
                                 Error *error);
