// Drives the request parser, a room and a real board with a script for three clients.
//
// Each line is a letter that picks the client (a is the admin), a sign for what it does, and text.
// Whatever they send, all that comes back must be well formed, every frame must apply cleanly to
// what its client holds, and afterwards a newcomer must be served.
#include "support/rig.h"
#include "system/limits.h"

#include <assert.h>
#include <string.h>

enum {
    CLIENTS = 3,
    MAX_LINES = 40,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void play_line(Rig *rig, Client **clients, const char *line, size_t length) {
    if (length < 2)
        return;
    Client **client = &clients[(unsigned char)(line[0] - 'a') % CLIENTS];
    switch (line[1]) {
    case '+': // part of a message
        client_send_bytes(*client, line + 2, length - 2, false);
        break;
    case '~':
        (*client)->stalled = !(*client)->stalled;
        break;
    case '!':
        client_disconnect(*client);
        *client = rig_connect(rig, rig_address(1));
        break;
    case '.':
        rig_run(rig, FRAME_INTERVAL_NS + MILLISECOND_NS);
        break;
    default:
        client_send_bytes(*client, line + 2, length - 2, true);
        break;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RigConfig config = rig_defaults();
    config.board.max_memory_bytes = MIB; // so that no input is slow merely by being large
    Rig *rig = rig_create(config);
    Client *clients[CLIENTS] = {rig_admin(rig), rig_connect(rig, rig_address(1)), rig_guest(rig)};

    const char *line = (const char *)data;
    const char *end = line + size;
    for (int count = 0; line < end && count < MAX_LINES; count++) {
        const char *line_end = memchr(line, '\n', (size_t)(end - line));
        line_end = line_end ? line_end : end;
        play_line(rig, clients, line, (size_t)(line_end - line));
        line = line_end + 1;
    }
    rig_run(rig, MILLISECOND_NS);

    Client *newcomer = rig_guest(rig);
    client_send(newcomer, "'type':'auth','token':'" RIG_TOKEN "'");
    const char *outcome = outcome_of(client_ask(newcomer, "'type':'stop'"));
    assert(strcmp(outcome, "ack") == 0);
    rig_destroy(rig);
    return 0;
}
