// Tokens: the process's admin token, what of the main board holds on all, and what a token that
// someone shows is good for.
#pragma once

#include "base/buffer.h"
#include "channel/access_list.h"
#include "channel/credential.h"
#include "system/limiter.h"
#include "system/log.h"

// Checks tokens for all rooms. It keeps only the admin token's digest.
typedef struct Credentials Credentials;

// Where a generated admin token is kept between runs. {0} if the host chose the token.
typedef struct TokenFile {
    bool (*write)(void *context, const char *token, Error *error);
    void *context;
} TokenFile;

Credentials *credentials_create(Limiter *limiter, Log log);
void credentials_destroy(Credentials *credentials);
void credentials_set_admin_token(Credentials *credentials, const char *token, TokenFile file);
// Makes another, and appends it to `token`. The old one is then good for nothing.
bool credentials_replace_admin_token(Credentials *credentials, Buffer *token, Error *error);

// The main board's room keeps these up to date. Its list is not looked at once it has no members.
void credentials_set_main_access(Credentials *credentials, const AccessList *access, Role guests);
Role credentials_main_guests(const Credentials *credentials);
bool credentials_ban_everywhere(const Credentials *credentials, Address address);
// It rises whenever any of that, or the admin token, has changed.
int64_t credentials_version(const Credentials *credentials);

// The tokens of one board.
typedef struct BoardTokens {
    const AccessList *access;
    const Digest *template_token; // or NULL
    bool is_sandbox;              // so that not even the main board's admins get in
} BoardTokens;

// That of the admin token as it now is.
Credential credentials_admin(const Credentials *credentials);

// A wrong token is ERROR_FORBIDDEN, and is logged and charged to the address. Once that has run
// out, it is ERROR_RATE_LIMITED for any token that is short enough to be guessed. That of a
// suspended invite is ERROR_CONFLICT.
bool credentials_check(const Credentials *credentials, BoardTokens board, Address from,
                       const char *token, Credential *credential, Error *error);
// What a credential of the main board's is now good for there, if anything.
Role credentials_main_role(const Credentials *credentials, Credential credential);
// Whether its token has been neither revoked nor replaced.
bool credentials_still_hold(const Credentials *credentials, const AccessList *access,
                            Credential credential);
