// The rota: in what order clients get the network thread's time.
//
// News goes round the viewers a few at a time, so that requests are read and answered in between,
// and each viewer is still in the cache when it is written to. The board makes no frame until the
// round of the last has ended, so when time is short all lose alike. Clients with long messages
// wait in a line, which moves slowly during a round: they get the time that the others leave, and a
// little more.
#include "hub/state.h"

#include "base/memory.h"

enum {
    VIEWERS_AT_A_TIME = 64,
    VIEWERS_PER_LONG_WRITE = 256,
};

void rota_init(Rota *rota) {
    *rota = (Rota){0};
    TAILQ_INIT(&rota->line);
}

static void leave_line(Rota *rota, Connection *connection) {
    if (connection->in_line)
        TAILQ_REMOVE(&rota->line, connection, line_link);
    connection->in_line = false;
}

void rota_forget(Rota *rota, Connection *connection) {
    leave_line(rota, connection);
    if (rota->next_viewer == connection)
        rota->next_viewer = TAILQ_NEXT(connection, link);
}

void rota_begin_round(Hub *hub, bool is_for_frame) {
    hub->rota.next_viewer = TAILQ_FIRST(&hub->connections);
    hub->rota.last_viewer_id = hub->last_connection_id;
    hub->rota.is_for_frame |= is_for_frame;
}

void rota_join_line(Rota *rota, Connection *connection) {
    if (!connection->in_line)
        TAILQ_INSERT_TAIL(&rota->line, connection, line_link);
    connection->in_line = true;
}

bool rota_has_work(const Rota *rota) {
    return rota->next_viewer || rota->is_for_frame || !TAILQ_EMPTY(&rota->line);
}

static void wake_next_viewer(Hub *hub) {
    Rota *rota = &hub->rota;
    Connection *viewer = rota->next_viewer;
    rota->next_viewer = viewer->id < rota->last_viewer_id ? TAILQ_NEXT(viewer, link) : NULL;
    rota->viewers_since_long_write++;
    if (rota->next_viewer)
        memory_prefetch(rota->next_viewer, offsetof(Connection, close_reason));
    __builtin_prefetch(viewer->socket);
    output_wake(hub, viewer);
}

void rota_work(Hub *hub) {
    Rota *rota = &hub->rota;
    for (int i = 0; i < VIEWERS_AT_A_TIME && rota->next_viewer; i++)
        wake_next_viewer(hub);
    if (!rota->next_viewer && rota->is_for_frame) {
        rota->is_for_frame = false;
        board_finish_frame(hub->config.board);
    }

    Connection *first = TAILQ_FIRST(&rota->line);
    if (!first || (rota->next_viewer && rota->viewers_since_long_write < VIEWERS_PER_LONG_WRITE))
        return;
    rota->viewers_since_long_write = 0;
    leave_line(rota, first);
    output_ask_to_write(hub, first);
}
