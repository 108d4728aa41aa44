// The flags that `serve` and `relay` share: listening, the limits on connections, and NATS.
#pragma once

#include "cli/access.h"

// Both commands' settings begin with this, so the rows below fit either.
typedef struct EndpointSettings {
    Access access; // a relay has neither its data folder nor its token
    const char *tls_key;
    OptionList origins, proxies;
    int64_t log_level;
    bool share_port; // only a relay may

    int64_t max_clients, max_per_address;
    size_t max_bandwidth;
    int64_t http_timeout_ms, ping_interval_ms;

    OptionList nats_urls;
    const char *nats_site, *nats_creds, *nats_ca_file, *nats_cert, *nats_key;
} EndpointSettings;

#define ENDPOINT_FIELD(name) offsetof(EndpointSettings, name)

// clang-format off
#define ENDPOINT_OPTIONS                                                                           \
    {"tls-key", "FILE", OPTION_TEXT, ENDPOINT_FIELD(tls_key), "that certificate's PEM key",        \
     .otherwise = "none"},                                                                         \
    {"allow-origin", "ORIGIN", OPTION_LIST, ENDPOINT_FIELD(origins),                               \
     "other sites whose pages may connect, such as https://example.org; * is any",                 \
     .otherwise = "none"},                                                                         \
    {"trusted-proxy", "RANGE", OPTION_LIST, ENDPOINT_FIELD(proxies),                               \
     "proxies whose X-Forwarded-For is believed, such as 127.0.0.1 or 10.0.0.0/8",                 \
     .otherwise = "none"},                                                                         \
    {"log-level", "LEVEL", OPTION_CHOICE, ENDPOINT_FIELD(log_level), "the least that is logged",   \
     .choices = LOG_LEVEL_NAMES, .preset = "info"}

#define CONNECTION_LIMIT_OPTIONS                                                                   \
    {"max-clients", "N", OPTION_INTEGER, ENDPOINT_FIELD(max_clients), "connections in all",        \
     .preset = "10000", .min = 1, .max = 1000000, .heading = "Limits (a SIZE takes K, M, G or T)"},\
    {"max-per-address", "N", OPTION_INTEGER, ENDPOINT_FIELD(max_per_address),                      \
     "connections from one address; 0 for no limit", .preset = "256", .max = 1000000},             \
    {"max-bandwidth", "SIZE", OPTION_SIZE, ENDPOINT_FIELD(max_bandwidth),                          \
     "bytes sent a second, shared fairly; 0 for no limit", .preset = "50M"},                       \
    {"http-timeout-ms", "N", OPTION_INTEGER, ENDPOINT_FIELD(http_timeout_ms),                      \
     "time for a handshake or a request to arrive", .preset = "10000", .min = 100, .max = 600000}, \
    {"ping-interval-ms", "N", OPTION_INTEGER, ENDPOINT_FIELD(ping_interval_ms),                    \
     "time between pings; keep it under a proxy's idle timeout", .preset = "20000", .min = 50,     \
     .max = 3600000}

#define NATS_OPTIONS                                                                               \
    {"nats", "URL", OPTION_LIST, ENDPOINT_FIELD(nats_urls),                                        \
     "such as nats://HOST:4222, or tls://USER:PASSWORD@HOST; a cluster may have several",          \
     .otherwise = "none", .heading = "NATS, which joins a server and its relays"},                 \
    {"nats-site", "NAME", OPTION_TEXT, ENDPOINT_FIELD(nats_site),                                  \
     "tells them from other servers and relays on the same NATS", .preset = "default"},            \
    {"nats-creds", "FILE", OPTION_TEXT, ENDPOINT_FIELD(nats_creds),                                \
     "a NATS user's JWT and seed", .otherwise = "none"},                                           \
    {"nats-ca-file", "FILE", OPTION_TEXT, ENDPOINT_FIELD(nats_ca_file),                            \
     "PEM certificates to trust for it, besides the system's", .otherwise = "none"},               \
    {"nats-cert", "FILE", OPTION_TEXT, ENDPOINT_FIELD(nats_cert),                                  \
     "a PEM certificate chain to show it", .otherwise = "none"},                                   \
    {"nats-key", "FILE", OPTION_TEXT, ENDPOINT_FIELD(nats_key), "that certificate's PEM key",      \
     .otherwise = "none"}
// clang-format on
