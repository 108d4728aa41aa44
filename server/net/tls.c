// Certificates, which we load ourselves in order to say what is wrong with one.
#include "net/tls.h"

#include "base/memory.h"
#include "base/random.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct Certificate {
    const char *cert_path, *key_path;
    SSL_CTX *loaded; // holds the last pair that was usable
    uint64_t stamp;  // of the files when they were last read
};

static bool fail(Error *error, const char *path, const char *remedy) {
    unsigned long code = ERR_peek_error();
    const char *cause = ERR_GET_LIB(code) == ERR_LIB_SYS ? strerror(ERR_GET_REASON(code))
                                                         : ERR_reason_error_string(code);
    error_format(error, ERROR_STORAGE, "cannot use %s: %s; %s", path, cause ? cause : "unreadable",
                 remedy);
    ERR_clear_error();
    return false;
}

// Without this, an encrypted key would have OpenSSL ask at the terminal.
static int no_passphrase(char *text, int size, int writing, void *context) {
    (void)text, (void)size, (void)writing, (void)context;
    return -1;
}

static bool load(SSL_CTX *context, const Certificate *certificate, Error *error) {
    ERR_clear_error();
    SSL_CTX_set_default_passwd_cb(context, no_passphrase);
    if (SSL_CTX_use_certificate_chain_file(context, certificate->cert_path) != 1)
        return fail(error, certificate->cert_path, "--tls-cert takes a PEM certificate chain");
    if (SSL_CTX_use_PrivateKey_file(context, certificate->key_path, SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context) != 1)
        return fail(error, certificate->key_path,
                    "--tls-key takes the certificate's own key, in PEM and with no passphrase");
    return true;
}

static uint64_t stamp_of(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    return random_mix(status.st_ino ^ random_mix((uint64_t)status.st_ctim.tv_sec)) +
           (uint64_t)status.st_ctim.tv_nsec + random_mix((uint64_t)status.st_size);
}

static uint64_t stamp_files(const Certificate *certificate) {
    return random_mix(stamp_of(certificate->cert_path)) + stamp_of(certificate->key_path);
}

static bool reload(Certificate *certificate, Error *error) {
    certificate->stamp = stamp_files(certificate);
    SSL_CTX *fresh = memory_check(SSL_CTX_new(TLS_server_method()));
    if (!load(fresh, certificate, error)) {
        SSL_CTX_free(fresh);
        return false;
    }
    SSL_CTX_free(certificate->loaded);
    certificate->loaded = fresh;
    return true;
}

Certificate *certificate_open(const char *cert_path, const char *key_path, Error *error) {
    Certificate *certificate = memory_alloc(sizeof *certificate);
    *certificate = (Certificate){.cert_path = cert_path, .key_path = key_path};
    if (reload(certificate, error))
        return certificate;
    free(certificate);
    return NULL;
}

void certificate_close(Certificate *certificate) {
    if (!certificate)
        return;
    SSL_CTX_free(certificate->loaded);
    free(certificate);
}

static int use_certificate(SSL *connection, void *certificate) {
    SSL_CTX *loaded = ((Certificate *)certificate)->loaded;
    STACK_OF(X509) *chain = NULL;
    SSL_CTX_get0_chain_certs(loaded, &chain);
    return SSL_use_cert_and_key(connection, SSL_CTX_get0_certificate(loaded),
                                SSL_CTX_get0_privatekey(loaded), chain, true);
}

// The context itself gets no certificate, since it would keep an old one for each type of key.
void certificate_install(Certificate *certificate, SSL_CTX *context) {
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_cert_cb(context, use_certificate, certificate);
}

bool certificate_refresh(Certificate *certificate, Error *error) {
    return certificate->stamp == stamp_files(certificate) || reload(certificate, error);
}

static bool pin(SSL_CTX *context, const char *path) {
    BIO *file = BIO_new_file(path, "r");
    X509 *certificate = file ? PEM_read_bio_X509(file, NULL, no_passphrase, NULL) : NULL;
    X509_STORE *store = SSL_CTX_get_cert_store(context);
    bool ok = certificate && X509_STORE_add_cert(store, certificate) &&
              X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);
    X509_free(certificate);
    BIO_free(file);
    return ok;
}

SSL_CTX *tls_make_client_context(const char *host, const char *pinned_path, const char *ca_path,
                                 Error *error) {
    SSL_CTX *context = memory_check(SSL_CTX_new(TLS_client_method()));
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    // libwebsockets' own check would cut an IPv6 address at its first colon.
    X509_VERIFY_PARAM *wanted = SSL_CTX_get0_param(context);
    if (!pinned_path && !X509_VERIFY_PARAM_set1_ip_asc(wanted, host))
        X509_VERIFY_PARAM_set1_host(wanted, host, 0);
    ERR_clear_error();

    bool ok = true;
    if (pinned_path)
        ok = pin(context, pinned_path) ||
             fail(error, pinned_path, "--tls-cert takes the server's PEM certificate");
    else if (ca_path)
        ok = SSL_CTX_load_verify_locations(context, ca_path, NULL) == 1 ||
             fail(error, ca_path, "--ca-file takes PEM certificates");
    else
        SSL_CTX_set_default_verify_paths(context);
    if (ok)
        return context;
    SSL_CTX_free(context);
    return NULL;
}
