// The rota: in what order clients get the network thread's time.
//
// News goes round the viewers a few at a time, so that requests are read and answered in between,
// and each viewer is still in the cache when it is written to. A round goes on from where the last
// one stopped, so when time is short all lose alike. Clients with long messages wait in a line,
// which moves slowly during a round: they get the time that the others leave, and a little more.
#include "hub/state.h"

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

// A newcomer may stand between the round and those whom it has yet to reach.
void rota_note_arrival(Rota *rota) {
    rota->viewers_left += rota->viewers_left > 0;
}

void rota_forget(Rota *rota, Connection *connection) {
    leave_line(rota, connection);
    if (rota->next_viewer == connection)
        rota->next_viewer = TAILQ_NEXT(connection, link);
}

void rota_begin_round(Hub *hub) {
    hub->rota.viewers_left = hub->connections_by_id.count;
}

void rota_join_line(Rota *rota, Connection *connection) {
    if (!connection->in_line)
        TAILQ_INSERT_TAIL(&rota->line, connection, line_link);
    connection->in_line = true;
}

bool rota_has_work(const Rota *rota) {
    return rota->viewers_left > 0 || !TAILQ_EMPTY(&rota->line);
}

static void wake_next_viewer(Hub *hub) {
    Rota *rota = &hub->rota;
    Connection *viewer = rota->next_viewer ? rota->next_viewer : TAILQ_FIRST(&hub->connections);
    rota->viewers_left--;
    rota->viewers_since_long_write++;
    if (!viewer)
        return;
    rota->next_viewer = TAILQ_NEXT(viewer, link);
    output_wake(hub, viewer);
}

void rota_work(Hub *hub) {
    Rota *rota = &hub->rota;
    for (int i = 0; i < VIEWERS_AT_A_TIME && rota->viewers_left > 0; i++)
        wake_next_viewer(hub);

    Connection *first = TAILQ_FIRST(&rota->line);
    if (!first ||
        (rota->viewers_left > 0 && rota->viewers_since_long_write < VIEWERS_PER_LONG_WRITE))
        return;
    rota->viewers_since_long_write = 0;
    leave_line(rota, first);
    output_ask_to_write(hub, first);
}
