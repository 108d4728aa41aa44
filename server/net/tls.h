// Certificates, which we load ourselves in order to say what is wrong with one.
#pragma once

#include "base/error.h"

#include <openssl/ssl.h>
#include <stdint.h>

// A server's certificate chain and key, in PEM files that may be renewed while it runs.
typedef struct Certificate {
    const char *cert_path, *key_path;
    SSL_CTX *loaded; // holds the last pair that was usable
    uint64_t stamp;  // of the files when they were last read
} Certificate;

bool certificate_load(Certificate *certificate, Error *error);
void certificate_free(Certificate *certificate);
// Has each of the context's handshakes use the pair that was last loaded.
void certificate_install(Certificate *certificate, SSL_CTX *context);
// Loads it anew if the files have changed. On failure the old one stays.
bool certificate_refresh(Certificate *certificate, Error *error);

// A client's context. It trusts only the first certificate in `pinned_path` if that is given.
// Otherwise it wants one for `host`, from an authority in `ca_path`, or the system's if that is
// NULL.
SSL_CTX *tls_make_client_context(const char *host, const char *pinned_path, const char *ca_path,
                                 Error *error);
