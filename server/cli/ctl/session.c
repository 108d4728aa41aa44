// A `ctl` command's conversation with the server.
#include "cli/ctl/session.h"

#include "system/secret.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define STOP_ID 2
#define WIPE_LINE "\r\033[K"

static void send_request(Session *session, const cJSON *request) {
    client_send(session->client, json_print(request));
}

// A terminal gets one line, redrawn; a log gets a line for each tenth of the way.
static void show_progress(Session *session, const cJSON *progress) {
    int64_t done = reply_integer(progress, "done");
    int64_t total = reply_integer(progress, "total");
    int64_t percent = total > 0 ? done * 100 / total : 0;
    bool is_terminal = isatty(STDERR_FILENO);
    if (!is_terminal && session->shows_progress && percent / 10 == session->shown_percent / 10)
        return;
    fprintf(stderr, "%s%" PRId64 "%%: %" PRId64 " of %" PRId64 "%s", is_terminal ? WIPE_LINE : "",
            percent, done, total, is_terminal ? "; Ctrl+C stops it" : "\n");
    session->shows_progress = true;
    session->shown_percent = percent;
}

static void explain_wait(Session *session) {
    const char *cause = reply_text(session->status, "storage_error");
    if (!session->awaits_stop || !*cause)
        return;
    Error note; // which makes the server's words plain
    error_format(&note, ERROR_STORAGE,
                 "the board cannot be stored (%s); this may wait until it can", cause);
    bool wipes = session->shows_progress && isatty(STDERR_FILENO);
    fprintf(stderr, "%slifeboard: warning: %s\n", wipes ? WIPE_LINE : "", note.message);
    session->awaits_stop = false;
}

static bool read_refusal(const cJSON *reply, Error *error) {
    const char *code = reply_text(reply, "code");
    bool is_forbidden = strcmp(code, error_code_name(ERROR_FORBIDDEN)) == 0;
    return error_set(error, is_forbidden ? ERROR_FORBIDDEN : ERROR_CONFLICT, "%s (%s)",
                     reply_text(reply, "message"), code);
}

// Takes the message over. It becomes *ack if it is that; false if it ends the wait badly.
static bool take_message(Session *session, cJSON *message, cJSON **ack, Error *error) {
    const char *type = reply_text(message, "type");
    bool is_ours = reply_integer(message, "id") != STOP_ID;
    bool ok = true;
    if (!cJSON_IsObject(message)) {
        ok = error_set(error, ERROR_BAD_JSON, "the server is not a board; check --url");
    } else if (is_ours && strcmp(type, "ack") == 0) {
        *ack = message;
        return true;
    } else if (strcmp(type, "recent_chat") == 0) {
        cJSON_Delete(session->recent_chat);
        session->recent_chat = message;
        return true;
    } else if (strcmp(type, "status") == 0) {
        cJSON_Delete(session->status);
        session->status = message;
        explain_wait(session);
        return true;
    } else if (is_ours && strcmp(type, "error") == 0) {
        ok = read_refusal(message, error);
    } else if (is_ours && strcmp(type, "progress") == 0) {
        show_progress(session, message);
    }
    cJSON_Delete(message);
    return ok;
}

cJSON *session_ask(Session *session, const cJSON *request, bool is_stoppable, Error *error) {
    send_request(session, request);
    const char *type = reply_text(request, "type");
    session->awaits_stop = strcmp(type, "stop") == 0 || strcmp(type, "step") == 0;
    explain_wait(session);
    cJSON *ack = NULL;
    for (bool ok = true; ok && !ack;) {
        Buffer text = {0};
        if (client_receive(session->client, &text, error)) {
            ok = take_message(session,
                              cJSON_ParseWithLengthOpts(text.data, text.length + 1, NULL, true),
                              &ack, error);
            buffer_free(&text);
        } else if (error->code == ERROR_CANCELLED && is_stoppable && !session->was_stopped) {
            cJSON *stop = json_start_message("stop", NULL);
            json_add_integer(stop, "id", STOP_ID);
            send_request(session, stop);
            cJSON_Delete(stop);
            session->was_stopped = true;
        } else {
            ok = false;
        }
    }
    if (session->shows_progress && isatty(STDERR_FILENO))
        fputs(WIPE_LINE, stderr);
    return ack;
}

// Destroys the request.
static bool tell(Session *session, cJSON *request, Error *error) {
    cJSON *ack = session_ask(session, request, false, error);
    bool ok = ack;
    cJSON_Delete(ack);
    cJSON_Delete(request);
    return ok;
}

bool session_sign_in(Session *session, const char *token, Error *error) {
    cJSON *request = json_start_message("auth", SESSION_REQUEST_ID);
    cJSON_AddStringToObject(request, "token", token);
    return tell(session, request, error);
}

bool session_say_hello(Session *session, const char *name, const char *token, Error *error) {
    cJSON *request = json_start_message("hello", SESSION_REQUEST_ID);
    cJSON_AddStringToObject(request, "name", name);
    if (token) {
        Buffer key = {0};
        buffer_printf(&key, "ctl %s", token);
        Digest digest = secret_digest(key.data);
        buffer_truncate(&key, 0);
        for (size_t i = 0; i < sizeof digest.bytes; i++)
            buffer_printf(&key, "%02x", digest.bytes[i]);
        cJSON_AddStringToObject(request, "key", key.data);
        buffer_free(&key);
    }
    return tell(session, request, error);
}
