// What `serve` and `ctl` must agree on: where the server is, and its admin token.
#pragma once

#include "cli/data_folder.h"
#include "net/url.h"
#include "system/log.h"

// Both commands' settings begin with this, so the rows below fit either.
typedef struct Access {
    OptionList hosts;
    int64_t port;
    const char *public_url;
    const char *data;
    const char *admin_token, *admin_token_file;
    const char *tls_cert;
} Access;

// clang-format off
#define ADDRESS_OPTIONS(group)                                                                     \
    {"host", "ADDRESS", OPTION_LIST, offsetof(Access, hosts),                                      \
     "where it listens; 0.0.0.0 is every IPv4 address, :: every IPv6 one, and several "            \
     "may be given", .preset = "127.0.0.1", .heading = (group)},                                   \
    {"port", "N", OPTION_INTEGER, offsetof(Access, port),                                          \
     "its port; 0 picks a free one", .preset = "8080", .max = UINT16_MAX},                         \
    {"public-url", "URL", OPTION_TEXT, offsetof(Access, public_url),                               \
     "where people find it through a proxy or a container; links are printed with it",             \
     .otherwise = "its own address"}

#define TLS_CERT_OPTION                                                                            \
    {"tls-cert", "FILE", OPTION_TEXT, offsetof(Access, tls_cert),                                  \
     "the PEM certificate chain with which it serves HTTPS", .otherwise = "plain HTTP"}

#define ACCESS_OPTIONS                                                                             \
    ADDRESS_OPTIONS("The server"),                                                                 \
    DATA_FOLDER_OPTION(Access),                                                                    \
    {"admin-token", "TOKEN", OPTION_TEXT, offsetof(Access, admin_token),                           \
     "the secret that makes its holder an admin",                                                  \
     .otherwise = "generated once and kept in the data folder"},                                   \
    {"admin-token-file", "FILE", OPTION_TEXT, offsetof(Access, admin_token_file),                  \
     "read that secret from a file", .otherwise = "none"},                                         \
    TLS_CERT_OPTION
// clang-format on

// The server as its own machine reaches it.
Url access_local_url(const Access *access);
// --public-url, or else `fallback`.
bool access_public_url(const Access *access, const Url *fallback, Url *url, Error *error);

typedef enum TokenSource {
    TOKEN_NONE,
    TOKEN_GIVEN,
    TOKEN_STORED,
    TOKEN_NEW,
} TokenSource;

typedef struct AdminToken {
    TokenSource source;
    Buffer text; // owned
} AdminToken;

// From the flags, their variables or the data folder. Finding none is no failure.
bool access_find_token(const Access *access, AdminToken *token, Error *error);
// Replaces the token with the one in a link's "#token=", if it has one.
void access_take_link_token(const char *link, AdminToken *token);
// Keeps the token in the data folder, which exists.
bool access_store_token(const Access *access, const char *token, Error *error);
// Makes one and stores it. If that fails, it warns.
void access_make_token(const Access *access, const Log *log, AdminToken *token);
