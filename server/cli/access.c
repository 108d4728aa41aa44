// Where the server is, and its admin token.
#include "cli/access.h"

#include "base/text.h"
#include "net/listener.h"
#include "system/file.h"
#include "system/limits.h"
#include "system/secret.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

Url access_local_url(const Access *access) {
    return url_make(access->tls_cert, listener_local_host(access->hosts.items[0]),
                    (int)access->port);
}

bool access_public_url(const Access *access, const Url *fallback, Url *url, Error *error) {
    *url = *fallback;
    return !access->public_url || url_parse(access->public_url, url, error) ||
           error_set(error, error->code, "--public-url: %s", error->message);
}

static bool find_stored_path(const Access *access, Buffer *path, Error *error) {
    char folder[PATH_MAX];
    if (!data_folder_resolve(access->data, folder, error))
        return false;
    buffer_printf(path, "%s/admin-token", folder);
    return true;
}

static bool check_token(const Buffer *text, const char *source, Error *error) {
    if (text->length > 0 && text->length <= MAX_TOKEN_BYTES && strlen(text->data) == text->length &&
        text_is_plain(text->data))
        return true;
    return error_set(error, ERROR_BAD_REQUEST,
                     "%s must hold a token: one line of text, of 1 to %d bytes", source,
                     MAX_TOKEN_BYTES);
}

static bool read_token(const char *path, Buffer *text, Error *error) {
    if (!file_read(path, 4 * KIB, text, error))
        return false;
    while (text->length > 0 && isspace((unsigned char)text->data[text->length - 1]))
        buffer_truncate(text, text->length - 1);
    return check_token(text, path, error);
}

bool access_find_token(const Access *access, AdminToken *token, Error *error) {
    // A flag wins over a variable, whichever of the two ways each uses.
    bool token_is_variable = access->admin_token == getenv("LIFEBOARD_ADMIN_TOKEN");
    bool file_is_variable = access->admin_token_file == getenv("LIFEBOARD_ADMIN_TOKEN_FILE");
    if (access->admin_token && access->admin_token_file && token_is_variable == file_is_variable)
        return error_set(error, ERROR_BAD_REQUEST,
                         "--admin-token and --admin-token-file are both set; keep one");

    token->source = TOKEN_GIVEN;
    if (access->admin_token_file && (!access->admin_token || token_is_variable))
        return read_token(access->admin_token_file, &token->text, error) ||
               error_set(error, ERROR_STORAGE, "%s; check --admin-token-file", error->message);
    if (access->admin_token) {
        buffer_append_text(&token->text, access->admin_token);
        return check_token(&token->text, "--admin-token", error);
    }

    Buffer path = {0};
    bool found =
        find_stored_path(access, &path, error) && read_token(path.data, &token->text, error);
    bool is_absent = !path.data || (!found && error->code == ERROR_NOT_FOUND);
    buffer_free(&path);
    token->source = found ? TOKEN_STORED : TOKEN_NONE;
    return found || is_absent ||
           error_set(error, ERROR_STORAGE, "%s; mend or remove it, or use --admin-token",
                     error->message);
}

void access_take_link_token(const char *link, AdminToken *token) {
    const char *at = strstr(link, "#token=");
    if (!at)
        return;
    token->source = TOKEN_GIVEN;
    buffer_free(&token->text);
    buffer_extend(&token->text, 0);
    for (at += strlen("#token="); *at && *at != '&';) {
        bool is_escape =
            *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        buffer_append_char(&token->text,
                           is_escape ? (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += is_escape ? 3 : 1;
    }
}

bool access_store_token(const Access *access, const char *token, Error *error) {
    Buffer path = {0};
    Buffer line = {0};
    buffer_printf(&line, "%s\n", token);
    bool ok =
        find_stored_path(access, &path, error) && file_write_private(path.data, line.data, error);
    buffer_free(&path);
    buffer_free(&line);
    return ok;
}

void access_make_token(const Access *access, const Log *log, AdminToken *token) {
    char made[TOKEN_SIZE];
    secret_make_token(made);
    buffer_append_text(&token->text, made);
    token->source = TOKEN_NEW;
    // A full disk must not keep the server from starting, nor its admin from freeing space.
    Error error;
    if (!access_store_token(access, made, &error))
        log_write(log, LOG_LEVEL_WARNING, "%s; this admin token lasts only until the server stops",
                  error.message);
}
