// Checking and replacing tokens.
#include "room/credentials.h"

#include "base/memory.h"
#include "system/secret.h"

#include <stdlib.h>
#include <string.h>

struct Credentials {
    Limiter *limiter;
    Log log;
    Digest admin_token;
    int64_t admin_token_count;
    TokenFile file;
};

Credentials *credentials_create(Limiter *limiter, Log log) {
    Credentials *credentials = memory_alloc(sizeof *credentials);
    *credentials = (Credentials){.limiter = limiter, .log = log};
    return credentials;
}

void credentials_destroy(Credentials *credentials) {
    free(credentials);
}

void credentials_set_admin_token(Credentials *credentials, const char *token, TokenFile file) {
    credentials->admin_token = secret_digest(token);
    credentials->admin_token_count++;
    credentials->file = file;
}

bool credentials_replace_admin_token(Credentials *credentials, Buffer *token, Error *error) {
    TokenFile file = credentials->file;
    if (!file.write)
        return error_set(error, ERROR_CONFLICT,
                         "the host chose this admin token; to replace it, restart the server with "
                         "another --admin-token or --admin-token-file");
    char made[TOKEN_SIZE];
    secret_make_token(made);
    if (!file.write(file.context, made, error))
        return false;
    credentials_set_admin_token(credentials, made, file);
    buffer_append_text(token, made);
    return true;
}

Credential credentials_admin(const Credentials *credentials) {
    return (Credential){.role = ROLE_ADMIN, .admin_token = credentials->admin_token_count};
}

static bool refuse_wrong_token(const Credentials *credentials, Address from, Error *error) {
    char address[ADDRESS_TEXT_SIZE];
    address_format(from, address);
    log_write(&credentials->log, LOG_LEVEL_WARNING, "a wrong token came from %s", address);
    limiter_charge(credentials->limiter, METER_WRONG_TOKENS, (Payer){from, NULL}, 1);
    return error_set(error, ERROR_FORBIDDEN, "the token is wrong, or has been revoked");
}

bool credentials_check(const Credentials *credentials, const AccessList *access, Address from,
                       const char *token, Credential *credential, Error *error) {
    Digest digest = secret_digest(token);
    const Invite *invite = access_list_find_token(access, &digest);
    bool is_admin = secret_equal(&digest, &credentials->admin_token);
    bool is_right = is_admin || invite;
    // A guesser must not be able to lock the admin out, and cannot guess a generated token.
    if (!(is_right && strlen(token) >= TOKEN_CHARACTERS) &&
        !limiter_check(credentials->limiter, METER_WRONG_TOKENS, (Payer){from, NULL}, 1, error))
        return false;
    if (!is_right)
        return refuse_wrong_token(credentials, from, error);
    if (!is_admin && invite->suspended)
        return error_set(error, ERROR_CONFLICT,
                         "this invite is suspended, since the board was restored; it works again "
                         "once an admin confirms it");
    *credential = is_admin ? credentials_admin(credentials)
                           : (Credential){.role = invite->role, .invite = invite->id};
    return true;
}

bool credentials_still_hold(const Credentials *credentials, const AccessList *access,
                            Credential credential) {
    if (credential.invite)
        return access_list_find_invite(access, credential.invite);
    return credential.admin_token == credentials->admin_token_count;
}
