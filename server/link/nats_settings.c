// The checks on how to reach NATS.
//
// The client library takes nearly any text for a URL, and any file for credentials. No error here
// quotes a URL, since there is no telling which part of a wrong one is the password.
#include "link/nats_settings.h"

#include "system/file.h"
#include "system/limits.h"

#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
#define SPACES " \t\r\n"
#define MAX_FILE_BYTES (16 * MIB)

enum {
    SEED_CHARACTERS = 58,
};

static bool begins_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

const char *nats_url_host(const char *url) {
    const char *at = strrchr(url, '@');
    return at ? at + 1 : strstr(url, "://") + strlen("://");
}

static bool is_host_and_port(const char *text) {
    bool is_ipv6 = text[0] == '[';
    size_t length =
        strspn(text + is_ipv6, is_ipv6 ? "0123456789abcdefABCDEF:." : NAME_CHARACTERS ".");
    const char *rest = text + is_ipv6 + length;
    if (length == 0 || (is_ipv6 && *rest++ != ']'))
        return false;
    if (*rest != ':')
        return !*rest;
    const char *end = rest + 1 + strspn(rest + 1, "0123456789");
    long port = strtol(rest + 1, NULL, 10);
    return port >= 1 && port <= UINT16_MAX && (!*end || strcmp(end, "/") == 0);
}

static bool check_url(const char *url, Error *error) {
    if (!(begins_with(url, "nats://") || begins_with(url, "tls://")) ||
        !is_host_and_port(nats_url_host(url)))
        return error_set(error, ERROR_BAD_REQUEST,
                         "--nats must be like nats://HOST:PORT or tls://USER:PASSWORD@HOST:PORT, "
                         "with commas and spaces only between URLs");
    // The library puts them into JSON as they are, and only its later versions decode %XX.
    if (strpbrk(url, "\"\\%"))
        return error_set(error, ERROR_BAD_REQUEST,
                         "--nats cannot carry a password or token that has \", \\ or %% in it");
    return true;
}

bool nats_settings_check(const NatsSettings *settings, Error *error) {
    for (size_t i = 0; i < settings->url_count; i++)
        if (!check_url(settings->urls[i], error))
            return false;
    // A dot or a wildcard would reach into another site's subjects.
    size_t length = strspn(settings->site, NAME_CHARACTERS);
    if (settings->site[length] || length > MAX_NATS_SITE_BYTES)
        return error_set(error, ERROR_BAD_REQUEST,
                         "--nats-site must be up to %d letters, digits, - and _, not \"%s\"",
                         MAX_NATS_SITE_BYTES, settings->site);
    if (!settings->cert != !settings->key)
        return error_set(error, ERROR_BAD_REQUEST, "--nats-cert and --nats-key need each other");
    return true;
}

// The file must have the text `wanted`, which marks `what`.
static bool check_pem(const char *flag, const char *path, const char *wanted, const char *what,
                      Error *error) {
    if (!path)
        return true;
    Buffer text = {0};
    if (!file_read(path, MAX_FILE_BYTES, &text, error))
        return error_set(error, error->code, "%s; check %s", error->message, flag);
    // OpenSSL would ask the terminal for a passphrase.
    bool ok = strstr(text.data, wanted) && !strstr(text.data, "ENCRYPTED");
    buffer_free(&text);
    return ok ||
           error_set(error, ERROR_BAD_REQUEST, "%s does not hold %s; check %s", path, what, flag);
}

bool nats_creds_read(const char *path, NatsCreds *creds, Error *error) {
    *creds = (NatsCreds){0};
    if (!file_read(path, MAX_FILE_BYTES, &creds->text, error))
        return false;
    char *rest;
    for (char *word = strtok_r(creds->text.data, SPACES, &rest); word;
         word = strtok_r(NULL, SPACES, &rest)) {
        if (!creds->jwt && begins_with(word, "eyJ") && strchr(word, '.'))
            creds->jwt = word;
        if (!creds->seed && begins_with(word, "SU") && strlen(word) == SEED_CHARACTERS)
            creds->seed = word;
    }
    return (creds->jwt && creds->seed) ||
           error_set(error, ERROR_BAD_REQUEST, "%s does not hold a NATS user's JWT and seed", path);
}

static bool check_creds(const char *path, Error *error) {
    NatsCreds creds = {0};
    bool ok = !path || nats_creds_read(path, &creds, error);
    buffer_free(&creds.text);
    return ok || error_set(error, error->code, "%s; check --nats-creds", error->message);
}

bool nats_settings_check_files(const NatsSettings *settings, Error *error) {
    const char *mark = "CERTIFICATE-----";
    return check_creds(settings->creds, error) &&
           check_pem("--nats-ca-file", settings->ca_file, mark, "a PEM certificate", error) &&
           check_pem("--nats-cert", settings->cert, mark, "a PEM certificate", error) &&
           check_pem("--nats-key", settings->key, "PRIVATE KEY-----",
                     "a PEM key without a passphrase", error);
}

bool nats_settings_want_tls(const NatsSettings *settings) {
    for (size_t i = 0; i < settings->url_count; i++)
        if (begins_with(settings->urls[i], "tls://"))
            return true;
    return settings->ca_file || settings->cert;
}
