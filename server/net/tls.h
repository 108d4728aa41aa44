// Certificates, which we load ourselves in order to say what is wrong with one.
#pragma once

#include "base/error.h"

// OpenSSL's SSL_CTX, which libwebsockets takes and gives.
struct ssl_ctx_st;

// A server's certificate chain and key, in PEM files that may be renewed while it runs.
typedef struct Certificate Certificate;

// The paths outlive it. NULL on failure.
Certificate *certificate_open(const char *cert_path, const char *key_path, Error *error);
void certificate_close(Certificate *certificate);
// Has each of the context's handshakes use the pair that was last loaded.
void certificate_install(Certificate *certificate, struct ssl_ctx_st *context);
// Loads it anew if the files have changed. On failure the old one stays.
bool certificate_refresh(Certificate *certificate, Error *error);

// A client's context. It trusts only the first certificate in `pinned_path` if that is given.
// Otherwise it wants one for `host`, from an authority in `ca_path`, or the system's if that is
// NULL.
struct ssl_ctx_st *tls_make_client_context(const char *host, const char *pinned_path,
                                           const char *ca_path, Error *error);
