// Keeping a connection's first messages, or closing it before it has joined a room.
#include "gateway/lobby.h"

#include "base/memory.h"
#include "gateway/sender.h"
#include "system/limits.h"

#include <stdlib.h>
#include <string.h>

typedef struct PieceHeader {
    size_t length;
    bool last;
} PieceHeader;

struct Lobby {
    const Transport *transport;
    void *socket;
    Buffer pieces; // each after its header
    bool has_overflowed;
    CloseCode close_code; // or 0
    char close_reason[CLOSE_REASON_SIZE];
};

Lobby *lobby_create(const Transport *transport, void *socket) {
    Lobby *lobby = memory_alloc(sizeof *lobby);
    *lobby = (Lobby){.transport = transport, .socket = socket};
    transport->pause_reading(socket, true);
    return lobby;
}

void lobby_destroy(Lobby *lobby) {
    if (lobby)
        buffer_free(&lobby->pieces);
    free(lobby);
}

void lobby_keep(Lobby *lobby, const char *bytes, size_t length, bool last) {
    if (lobby->close_code || lobby->has_overflowed)
        return;
    lobby->has_overflowed = lobby->pieces.length + length > MAX_EARLY_BYTES;
    if (lobby->has_overflowed) {
        lobby->transport->hang_up(lobby->socket);
        return;
    }
    buffer_append(&lobby->pieces, &(PieceHeader){length, last}, sizeof(PieceHeader));
    buffer_append(&lobby->pieces, bytes, length);
}

void lobby_let_in(Lobby *lobby, PieceTaker *take, void *context) {
    if (lobby->has_overflowed)
        return;
    lobby->transport->pause_reading(lobby->socket, false);
    PieceHeader header;
    for (size_t at = 0; at < lobby->pieces.length; at += sizeof header + header.length) {
        memcpy(&header, lobby->pieces.data + at, sizeof header);
        take(context, lobby->pieces.data + at + sizeof header, header.length, header.last);
    }
}

void lobby_turn_away(Lobby *lobby, const Error *error) {
    lobby->close_code = error->code == ERROR_NOT_FOUND      ? CLOSE_DELETED
                        : error->code == ERROR_RATE_LIMITED ? CLOSE_TRY_AGAIN
                                                            : CLOSE_BROKEN;
    snprintf(lobby->close_reason, CLOSE_REASON_SIZE, "%.*s", CLOSE_REASON_SIZE - 1, error->message);
    lobby->transport->pause_reading(lobby->socket, false);
    lobby->transport->want_write(lobby->socket);
}

Output lobby_next_output(const Lobby *lobby, char *bytes) {
    if (!lobby->close_code)
        return (Output){.kind = OUTPUT_NOTHING};
    size_t length = strlen(lobby->close_reason);
    memcpy(bytes, lobby->close_reason, length);
    return (Output){.kind = OUTPUT_CLOSE, .length = length, .close_code = lobby->close_code};
}
