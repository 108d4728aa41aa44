// The hub's side of plain HTTP: who may ask, the board as a download, and health.
#include "hub/state.h"

#include "base/memory.h"

#include <stdlib.h>

// Longer than any one generation or commit should take.
#define UNRESPONSIVE_NS (10 * SECOND_NS)

static bool authorize(Hub *hub, Address address, const char *token, Role *role, Error *error) {
    Pass pass = {0};
    if (token && !moderation_check_token(hub, address, token, &pass, error))
        return false;
    *role = moderation_role_of(hub, pass);
    if (pass.role == ROLE_ADMIN)
        return true;
    if (*role < ROLE_VIEWER)
        return error_set(error, ERROR_FORBIDDEN,
                         "this board needs a token: send Authorization: Bearer TOKEN");
    if (door_bans_address(&hub->door, address))
        return error_set(error, ERROR_FORBIDDEN, "your address is banned from this board");
    return limiter_take(hub->config.limiter, METER_REQUESTS, (Payer){address, NULL}, 1, error);
}

bool hub_authorize(Hub *hub, Address address, const char *token, Role *role, Error *error) {
    hub_read_clock(hub);
    if (authorize(hub, address, token, role, error))
        return true;
    hub->counters.refusals[error->code]++;
    return false;
}

static void refuse_download(Hub *hub, void *socket, const Error *error) {
    hub->counters.refusals[error->code]++;
    hub->transport.exported(socket, NULL, error);
}

void hub_export(Hub *hub, Address address, Role role, void *socket) {
    Error error;
    if (!commands_have_room(hub, address, role, &error)) {
        refuse_download(hub, socket, &error);
        return;
    }

    Download *download = memory_alloc(sizeof *download);
    download->connection = ++hub->last_connection_id;
    download->socket = socket;
    LIST_INSERT_HEAD(&hub->downloads, download, link);

    Request request = request_make(REQUEST_EXPORT);
    Command *command = command_create(&request);
    command->connection = download->connection;
    command->role = role;
    command->player.address = address;
    commands_submit(hub, NULL, command);
}

static void forget(Download *download) {
    LIST_REMOVE(download, link);
    free(download);
}

void hub_cancel_export(Hub *hub, void *socket) {
    Download *download = LIST_FIRST(&hub->downloads);
    while (download && download->socket != socket)
        download = LIST_NEXT(download, link);
    if (download)
        forget(download);
}

void http_finish_download(Hub *hub, Command *command) {
    Download *download = LIST_FIRST(&hub->downloads);
    while (download && download->connection != command->connection)
        download = LIST_NEXT(download, link);
    if (!download)
        return;
    void *socket = download->socket;
    forget(download);

    Reply *reply = &command->reply;
    if (reply->error.code) {
        refuse_download(hub, socket, &reply->error);
        return;
    }
    Buffer rle = reply->text;
    reply->text = (Buffer){0};
    hub->counters.sent_bytes += (int64_t)rle.length;
    hub->transport.exported(socket, &rle, NULL);
}

void http_forget_downloads(Hub *hub) {
    for (Download *download = LIST_FIRST(&hub->downloads), *next; download; download = next) {
        next = LIST_NEXT(download, link);
        free(download);
    }
}

bool hub_is_healthy(Hub *hub, Error *error) {
    if (hub->status.storage_error[0])
        return error_set(error, ERROR_STORAGE, "%s", hub->status.storage_error);
    int64_t busy_ns = board_stats(hub->config.board).busy_ns;
    return busy_ns < UNRESPONSIVE_NS ||
           error_set(error, ERROR_CONFLICT, "the board has not answered for %d s",
                     (int)(busy_ns / SECOND_NS));
}
