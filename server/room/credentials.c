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
    const AccessList *main_access;
    Role main_guests;
    int64_t version;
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
    credentials->version++;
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

void credentials_set_main_access(Credentials *credentials, const AccessList *access, Role guests) {
    credentials->main_access = access;
    credentials->main_guests = guests;
    credentials->version++;
}

Role credentials_main_guests(const Credentials *credentials) {
    return credentials->main_guests;
}

bool credentials_ban_everywhere(const Credentials *credentials, Address address) {
    return access_list_bans_address(credentials->main_access, address);
}

int64_t credentials_version(const Credentials *credentials) {
    return credentials->version;
}

Credential credentials_admin(const Credentials *credentials) {
    return (Credential){
        .role = ROLE_ADMIN, .is_mains = true, .admin_token = credentials->admin_token_count};
}

static bool refuse_wrong_token(const Credentials *credentials, Address from, Error *error) {
    char address[ADDRESS_TEXT_SIZE];
    address_format(from, address);
    log_write(&credentials->log, LOG_LEVEL_WARNING, "a wrong token came from %s", address);
    limiter_charge(credentials->limiter, METER_WRONG_TOKENS, (Payer){from, NULL}, 1);
    return error_set(error, ERROR_FORBIDDEN, "the token is wrong, or has been revoked");
}

// Gives no role if the token is wrong.
static Credential identify(const Credentials *credentials, BoardTokens board, const Digest *token,
                           bool *is_suspended) {
    if (!board.is_sandbox && secret_equal(token, &credentials->admin_token))
        return credentials_admin(credentials);
    if (board.template_token && secret_equal(token, board.template_token))
        return (Credential){.role = ROLE_OWNER};
    const Invite *mains =
        board.is_sandbox ? NULL : access_list_find_token(credentials->main_access, token);
    const Invite *invite =
        mains && mains->role == ROLE_ADMIN ? mains : access_list_find_token(board.access, token);
    if (!invite)
        return (Credential){0};
    *is_suspended = invite->suspended;
    return (Credential){.role = invite->role,
                        .is_moderator = invite->is_moderator,
                        .is_mains = invite == mains,
                        .invite = invite->id};
}

bool credentials_check(const Credentials *credentials, BoardTokens board, Address from,
                       const char *token, Credential *credential, Error *error) {
    Digest digest = secret_digest(token);
    bool is_suspended = false;
    Credential found = identify(credentials, board, &digest, &is_suspended);
    bool is_right = found.role != ROLE_NONE;
    // A guesser must not be able to lock the admin out, and cannot guess a generated token.
    if (!(is_right && strlen(token) >= TOKEN_CHARACTERS) &&
        !limiter_check(credentials->limiter, METER_WRONG_TOKENS, (Payer){from, NULL}, 1, error))
        return false;
    if (!is_right)
        return refuse_wrong_token(credentials, from, error);
    if (is_suspended)
        return error_set(error, ERROR_CONFLICT,
                         "this invite is suspended, since the board was restored; it works again "
                         "once an admin confirms it");
    *credential = found;
    return true;
}

Role credentials_main_role(const Credentials *credentials, Credential credential) {
    if (credential.admin_token)
        return credential.admin_token == credentials->admin_token_count ? ROLE_ADMIN : ROLE_NONE;
    const Invite *invite = access_list_find_invite(credentials->main_access, credential.invite);
    return invite && !invite->suspended ? invite->role : ROLE_NONE;
}

bool credentials_still_hold(const Credentials *credentials, const AccessList *access,
                            Credential credential) {
    if (credential.invite)
        return access_list_find_invite(credential.is_mains ? credentials->main_access : access,
                                       credential.invite);
    return !credential.admin_token || credential.admin_token == credentials->admin_token_count;
}
