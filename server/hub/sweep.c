// The sweep: once a second, closes connections that have run out of time and forgets what is no
// longer needed. One sweep serves them all, and none is scheduled while nothing is waited for.
#include "hub/state.h"

#define SWEEP_INTERVAL_NS SECOND_NS

void sweep_schedule(Hub *hub) {
    hub->sweep_ns = number_min(hub->sweep_ns, hub->now_ns + SWEEP_INTERVAL_NS);
}

static bool is_dribbling(const Connection *connection, int64_t now_ns) {
    int64_t earned_ns =
        (int64_t)(connection->partial.length / SLOWEST_BYTES_PER_SECOND) * SECOND_NS;
    return connection->partial_since_ns && !connection->paused &&
           now_ns - connection->partial_since_ns > MESSAGE_GRACE_NS + earned_ns;
}

// Returns whether the connection is still under one of these time limits.
static bool check_time_limits(Hub *hub, Connection *connection) {
    int64_t now_ns = hub->now_ns;
    if (connection->close_code) {
        if (now_ns >= connection->hang_up_ns) {
            connection->hang_up_ns = NEVER_NS;
            hub->transport.hang_up(connection->socket);
        }
        return connection->hang_up_ns != NEVER_NS;
    }

    bool shut_out = connection->address_banned && connection->role == ROLE_NONE;
    if (shut_out && now_ns - connection->connected_ns >= BANNED_GRACE_NS)
        moderation_close_banned(hub, connection);
    else if (is_dribbling(connection, now_ns))
        connection_close(hub, connection, CLOSE_ABUSE, "a message took too long to arrive");
    else if (connection->write_asked_ns && now_ns - connection->write_asked_ns > MAX_STALL_NS)
        connection_close(hub, connection, CLOSE_TOO_SLOW, "you have read nothing for %d s",
                         (int)(MAX_STALL_NS / SECOND_NS));
    return shut_out || connection->partial_since_ns || connection->write_asked_ns;
}

void sweep_run(Hub *hub) {
    hub->sweep_ns = NEVER_NS;
    mirror_forget_gone(&hub->mirror, hub->now_ns - MAX_DIFF_AGE_NS);
    bool again = hub->mirror.gone_count > 0;
    FOR_EACH_CONNECTION (hub, connection)
        again |= check_time_limits(hub, connection);
    if (again)
        sweep_schedule(hub);
}
