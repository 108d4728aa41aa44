// `lifeboard ctl`: finds the server and the token, sends one request and prints the reply.
#include "cli/ctl/ctl.h"

#include "cli/ctl/output.h"
#include "cli/ctl/request.h"
#include "cli/ctl/session.h"
#include "cli/run_output.h"
#include "net/ip.h"
#include "net/listener.h"

#include <stdio.h>
#include <string.h>

#define TOKEN_REMEDY "give the server's token with --admin-token, --admin-token-file or --data"

typedef struct Ctl {
    CtlSettings settings;
    const CtlCommand *command;
    cJSON *request;
    ClientConfig target;
    Url page; // that links are made from
    AdminToken token;
    Output image; // where one is to be written
} Ctl;

static bool find_server(Ctl *ctl, Error *error) {
    const CtlSettings *settings = &ctl->settings;
    ctl->target.ca_file = settings->ca_file;
    if (!settings->url) {
        // Its certificate is for its public name, so that cannot be what is checked here.
        ctl->target.url = access_local_url(&settings->access);
        ctl->target.pinned_cert = settings->access.tls_cert;
    } else if (!url_parse(settings->url, &ctl->target.url, error)) {
        return error_set(error, ERROR_BAD_REQUEST, "--url: %s", error->message);
    }
    if (settings->board && !board_name_is_valid(settings->board))
        return error_set(error, ERROR_BAD_REQUEST, "--board: \"%s\" is not a board's name",
                         settings->board);
    if (settings->board)
        url_set_board(&ctl->target.url, settings->board, settings->board);
    return access_public_url(&settings->access, &ctl->target.url, &ctl->page, error);
}

static bool is_this_machine(const Url *url) {
    IpRange range;
    Error ignored;
    const char *host = listener_local_host(url->host);
    return strcmp(host, "localhost") == 0 ||
           (ip_parse_range(host, &range, &ignored) && ip_is_loopback(range.first));
}

static bool find_token(Ctl *ctl, Error *error) {
    const CtlSettings *settings = &ctl->settings;
    if (!access_find_token(&settings->access, &ctl->token, error))
        return false;
    if (ctl->token.source != TOKEN_GIVEN && settings->url)
        access_take_link_token(settings->url, &ctl->token);
    // Looking at someone else's board must not hand them the key to one's own.
    if (ctl->token.source == TOKEN_STORED && settings->url && !settings->access.data &&
        !is_this_machine(&ctl->target.url)) {
        buffer_free(&ctl->token.text);
        ctl->token.source = TOKEN_NONE;
    }
    return true;
}

static bool check_health(const Ctl *ctl, Error *error) {
    Buffer body = {0};
    int status;
    if (!client_get(&ctl->target, "healthz", &status, &body, error))
        return false;
    if (status == 200)
        puts("healthy");
    else
        error_format(error, ERROR_STORAGE, "the server is not healthy (HTTP %d): %.*s", status,
                     (int)strcspn(body.data, "\r\n"), body.data);
    buffer_free(&body);
    return status == 200;
}

static bool print_link(const Ctl *ctl, Error *error) {
    if (ctl->token.source == TOKEN_NONE)
        return error_set(error, ERROR_NOT_FOUND, "found no admin token; " TOKEN_REMEDY);
    ctl_output_print_link(&ctl->page, ctl->token.text.data);
    return true;
}

// Returns the ack of the command's request, or NULL.
static cJSON *converse(const Ctl *ctl, Session *session, Error *error) {
    const CtlCommand *command = ctl->command;
    const char *token = ctl->token.source == TOKEN_NONE ? NULL : ctl->token.text.data;
    if (token && !session_sign_in(session, token, error)) {
        error_format(error, ERROR_CONFLICT, "cannot sign in: %s%s", error->message,
                     error->code == ERROR_FORBIDDEN ? "; " TOKEN_REMEDY : "");
        return NULL;
    }
    // The name is for the log too. If even hello is forbidden, the request's refusal says more.
    const char *identity = command->is_edit || command->is_speech ? token : NULL;
    if (!session_say_hello(session, ctl->settings.name, identity, error) &&
        error->code != ERROR_FORBIDDEN)
        return NULL;
    return session_ask(session, ctl->request, command->is_stoppable, error);
}

static bool write_image(const Ctl *ctl, const cJSON *ack, Error *error) {
    char field[16];
    snprintf(field, sizeof field, "%s_base64", ctl->command->shown);
    Buffer bytes = {0};
    bool ok = json_decode_base64(reply_text(ack, field), &bytes) && bytes.length > 0
                  ? output_write(&ctl->image, &bytes, error)
                  : error_set(error, ERROR_NOT_FOUND, "the server sent no image");
    buffer_free(&bytes);
    return ok;
}

static bool report(const Ctl *ctl, const Session *session, const cJSON *ack, Error *error) {
    // The commands that send `sync` are after the status, which comes before its ack.
    bool wants_status = strcmp(reply_text(ctl->request, "type"), "sync") == 0;
    if (wants_status && !session->status)
        return error_set(error, ERROR_NOT_FOUND, "the server sent no status");
    const cJSON *news = session->status;
    if (ctl->command->is_of_chat)
        news = session->recent_chat ? session->recent_chat : ack;
    if (ctl->command->output == CTL_OUTPUT_IMAGE && !write_image(ctl, ack, error))
        return false;
    if (ctl->settings.json)
        ctl_output_print_json(wants_status ? news : ack);
    else
        ctl_output_print(ctl->command, ack, news, &ctl->page, ctl->settings.preview);
    return !session->was_stopped ||
           error_set(error, ERROR_CANCELLED, "interrupted, and the board is stopped");
}

// A refusal names the request, and the user knows only the command.
static void name_command(const CtlCommand *command, Error *error) {
    const char *request = command->request;
    if (request && strncmp(error->message, request, strlen(request)) == 0)
        error_format(error, error->code, "%.*s%s", (int)strcspn(command->synopsis, " "),
                     command->synopsis, error->message + strlen(request));
}

static Client *connect_to_board(const Ctl *ctl, Error *error) {
    Client *client = client_open(&ctl->target, error);
    if (!client && ctl->settings.board && strstr(error->message, "HTTP 404"))
        error_format(error, ERROR_NOT_FOUND, "%s has no board \"%s\" (HTTP 404); check --board",
                     ctl->target.url.host, ctl->settings.board);
    return client;
}

static bool run(Ctl *ctl, Error *error) {
    if (ctl->command->output == CTL_OUTPUT_HEALTH)
        return check_health(ctl, error);
    if (!find_token(ctl, error))
        return false;
    if (ctl->command->output == CTL_OUTPUT_LINK)
        return print_link(ctl, error);
    if (ctl->command->output == CTL_OUTPUT_IMAGE && !output_check(&ctl->image, error))
        return false;

    Session session = {.client = connect_to_board(ctl, error)};
    cJSON *ack = session.client ? converse(ctl, &session, error) : NULL;
    client_close(session.client); // first, as whoever reads the output may be slow
    bool ok = ack && report(ctl, &session, ack, error);
    cJSON_Delete(ack);
    cJSON_Delete(session.status);
    cJSON_Delete(session.recent_chat);
    if (!ok)
        name_command(ctl->command, error);
    if (!ok && error->code == ERROR_FORBIDDEN && ctl->token.source == TOKEN_NONE)
        error_format(error, ERROR_FORBIDDEN, "%s; " TOKEN_REMEDY, error->message);
    return ok;
}

static bool choose_image(Ctl *ctl, const char *path, Error *error) {
    Output by_name;
    if (!output_choose(path, ctl->command->shown, &ctl->image, error) ||
        !output_choose(path, NULL, &by_name, error))
        return false;
    if (by_name.kind != OUTPUT_PATTERN && by_name.kind != ctl->image.kind)
        return error_set(error, ERROR_BAD_REQUEST, "`picture` writes a PNG, and `timelapse` a GIF");
    return ctl->image.path || !ctl->settings.json ||
           error_set(error, ERROR_BAD_REQUEST,
                     "--json and the image cannot share standard output; give an output file");
}

static bool prepare(Ctl *ctl, const Operands *operands, Error *error) {
    ctl->command = ctl_find_command(operands->items[0]);
    if (!ctl->command)
        return error_set(error, ERROR_BAD_REQUEST, "there is no command \"%s\"",
                         operands->items[0]);
    if (!find_server(ctl, error))
        return false;
    ctl->request =
        ctl_request_create(ctl->command, &ctl->settings, operands, SESSION_REQUEST_ID, error);
    return ctl->request && (ctl->command->output != CTL_OUTPUT_IMAGE ||
                            choose_image(ctl, operands->items[1], error));
}

ExitStatus ctl_main(int argc, char **argv) {
    Ctl ctl = {0};
    Operands operands;
    ExitStatus status = EXIT_STATUS_DONE;
    Error error;
    if (!ctl_options_parse(argc, argv, &ctl.settings, &operands, &status))
        return status;
    if (!prepare(&ctl, &operands, &error))
        status = error.code == ERROR_BAD_REQUEST ? exit_usage("ctl", &error) : exit_failed(&error);
    else if (!run(&ctl, &error))
        status = exit_failed(&error);
    cJSON_Delete(ctl.request);
    buffer_free(&ctl.token.text);
    return status;
}
