// A `ctl` command's conversation with the server.
#include "cli/ctl_session.h"

#include "system/secret.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define STOP_ID (SESSION_REQUEST_ID + 1)
#define WIPE_LINE "\r\033[K"

static void send_request(Session *session, const ClientValue *request) {
    Buffer text = {0};
    client_message_write(request, &text);
    client_send(session->client, text);
}

// A terminal gets one line, redrawn; a log gets a line for each tenth of the way.
static void show_progress(Session *session, const ClientValue *progress) {
    int64_t done = client_integer(progress, "done");
    int64_t total = client_integer(progress, "total");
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
    const char *cause = client_text(session->status, "storage_error");
    if (!session->awaits_stop || !*cause)
        return;
    Error note; // which makes the server's words plain
    error_format(&note, ERROR_STORAGE,
                 "the board cannot be stored (%s); this may wait until it can", cause);
    bool wipes = session->shows_progress && isatty(STDERR_FILENO);
    fprintf(stderr, "%slifeboard: warning: %s\n", wipes ? WIPE_LINE : "", note.message);
    session->awaits_stop = false;
}

static bool read_refusal(const ClientValue *reply, Error *error) {
    const char *code = client_text(reply, "code");
    bool is_forbidden = strcmp(code, error_code_name(ERROR_FORBIDDEN)) == 0;
    return error_set(error, is_forbidden ? ERROR_FORBIDDEN : ERROR_CONFLICT, "%s (%s)",
                     client_text(reply, "message"), code);
}

// Takes the message over. It becomes *ack if it is that; false if it ends the wait badly.
static bool take_message(Session *session, ClientValue *message, ClientValue **ack, Error *error) {
    const char *type = client_text(message, "type");
    bool is_ours = client_integer(message, "id") != STOP_ID;
    bool ok = true;
    if (!message) {
        ok = error_set(error, ERROR_BAD_JSON, "the server is not a board; check --url");
    } else if (is_ours && strcmp(type, "ack") == 0) {
        *ack = message;
        return true;
    } else if (strcmp(type, "status") == 0) {
        client_message_destroy(session->status);
        session->status = message;
        explain_wait(session);
        return true;
    } else if (is_ours && strcmp(type, "error") == 0) {
        ok = read_refusal(message, error);
    } else if (is_ours && strcmp(type, "progress") == 0) {
        show_progress(session, message);
    }
    client_message_destroy(message);
    return ok;
}

ClientValue *session_ask(Session *session, const ClientValue *request, bool is_stoppable,
                         Error *error) {
    send_request(session, request);
    const char *type = client_text(request, "type");
    session->awaits_stop = strcmp(type, "stop") == 0 || strcmp(type, "step") == 0;
    explain_wait(session);
    ClientValue *ack = NULL;
    for (bool ok = true; ok && !ack;) {
        Buffer text = {0};
        if (client_receive(session->client, &text, error)) {
            ok = take_message(session, client_message_parse(&text), &ack, error);
            buffer_free(&text);
        } else if (error->code == ERROR_CANCELLED && is_stoppable && !session->was_stopped) {
            ClientValue *stop = client_request_create("stop", STOP_ID);
            send_request(session, stop);
            client_message_destroy(stop);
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
static bool tell(Session *session, ClientValue *request, Error *error) {
    ClientValue *ack = session_ask(session, request, false, error);
    bool ok = ack;
    client_message_destroy(ack);
    client_message_destroy(request);
    return ok;
}

bool session_sign_in(Session *session, const char *token, Error *error) {
    ClientValue *request = client_request_create("auth", SESSION_REQUEST_ID);
    client_add_text(request, "token", token);
    return tell(session, request, error);
}

bool session_say_hello(Session *session, const char *name, const char *token, Error *error) {
    ClientValue *request = client_request_create("hello", SESSION_REQUEST_ID);
    client_add_text(request, "name", name);
    if (token) {
        Buffer key = {0};
        buffer_printf(&key, "ctl %s", token);
        Digest digest = secret_digest(key.data);
        buffer_truncate(&key, 0);
        for (size_t i = 0; i < sizeof digest.bytes; i++)
            buffer_printf(&key, "%02x", digest.bytes[i]);
        client_add_text(request, "key", key.data);
        buffer_free(&key);
    }
    return tell(session, request, error);
}
