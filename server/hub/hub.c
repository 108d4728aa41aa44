// The hub's life, and the events that come to it from the board.
#include "hub/state.h"

#include "base/memory.h"
#include "protocol/notice.h"

#include <stdlib.h>

static void restore_player(void *context, const Player *player) {
    players_restore(&((Hub *)context)->players, player);
}

static void restore_ban(void *context, const Ban *ban) {
    Hub *hub = context;
    door_add_ban(&hub->door, ban);
    // They may never have edited, and their id must not go to someone else.
    hub->players.last_id = number_max(hub->players.last_id, ban->player.id);
}

static void restore_invite(void *context, const Invite *invite) {
    door_add_invite(&((Hub *)context)->door, invite);
}

Hub *hub_create(const HubConfig *config, const Transport *transport, Error *error) {
    Hub *hub = memory_alloc(sizeof *hub);
    hub->config = *config;
    hub->config.admin_token = NULL; // the door keeps only its digest
    hub->transport = *transport;
    TAILQ_INIT(&hub->connections);
    hub->connections_by_id = map_make(sizeof(int64_t));
    players_init(&hub->players);
    door_init(&hub->door, config->admin_token);
    mirror_init(&hub->mirror);
    bandwidth_init(&hub->bandwidth, config->max_bandwidth);
    rota_init(&hub->rota);
    hub->overview_serial = -1;
    hub->sweep_ns = hub->rest_ends_ns = NEVER_NS;

    Roster roster = {restore_player, restore_ban, restore_invite, hub};
    if (!board_read_roster(config->board, &roster, error)) {
        hub_destroy(hub);
        return NULL;
    }
    hub_work(hub); // for the board's first status
    return hub;
}

void hub_destroy(Hub *hub) {
    http_forget_downloads(hub);
    map_free(&hub->connections_by_id);
    players_free(&hub->players);
    door_free(&hub->door);
    mirror_free(&hub->mirror);
    bandwidth_free(&hub->bandwidth);
    presence_free(&hub->presence);
    shared_text_release(hub->status_text);
    buffer_free(&hub->overview_map);
    buffer_free(&hub->received);
    message_free(&hub->spare_message);
    free(hub);
}

void hub_shut_down(Hub *hub) {
    hub_read_clock(hub);
    FOR_EACH_CONNECTION (hub, connection)
        connection_close(hub, connection, CLOSE_SHUTDOWN, "the server is shutting down");
}

// Presence rides in frames, and gets one of its own only if none has come by this time.
static int64_t presence_deadline_ns(const Hub *hub) {
    const Presence *presence = &hub->presence;
    if (presence->version == presence->announced)
        return NEVER_NS;
    return presence->announced_ns +
           presence_interval_ns(presence, hub->connections_by_id.count, hub->config.max_bandwidth);
}

static void take_frame(Hub *hub, Frame *frame) {
    // Presence goes a little early to ride in a frame, unless that only answers someone's pan.
    bool goes_to_all =
        frame->generation != hub->mirror.newest.generation || hub->seq != hub->seq_at_frame;
    if (goes_to_all && hub->now_ns + FRAME_INTERVAL_NS >= presence_deadline_ns(hub))
        presence_announce(&hub->presence, hub->now_ns);
    hub->seq_at_frame = hub->seq;
    int64_t work = rest_measure_frame(frame);
    mirror_apply(&hub->mirror, frame, hub->now_ns);
    rest_after_frame(hub, work);
    rota_begin_round(hub, true);
    sweep_schedule(hub);
}

static void take_status(Hub *hub, const Status *status) {
    bool guests_changed = status->guests != hub->status.guests;
    hub->status = *status;
    // Those who have just lost the right to view must not get this status.
    if (guests_changed)
        moderation_update_roles(hub);
    FOR_EACH_CONNECTION (hub, connection)
        output_status(hub, connection);
}

static void take_progress(Hub *hub, const Event *event) {
    Connection *connection = map_get(&hub->connections_by_id, &event->progress.connection);
    if (connection && connection->outbox.count < MAX_BACKLOG)
        output_send(
            hub, connection,
            notice_progress(event->progress.id, event->progress.done, event->progress.total));
}

static void take_event(Hub *hub, Event *event) {
    hub->status.generation = event->generation;
    hub->status.population = event->population;
    hub->seq = event->seq;
    shared_text_release(hub->status_text);
    hub->status_text = NULL;
    switch (event->kind) {
    case EVENT_STATUS:
        take_status(hub, event->status);
        break;
    case EVENT_FRAME:
        take_frame(hub, event->frame);
        break;
    case EVENT_PROGRESS:
        take_progress(hub, event);
        break;
    case EVENT_REPLY:
        commands_finish(hub, event->command);
        break;
    }
}

static void wake_for_bandwidth(void *hub, void *connection) {
    output_wake(hub, connection);
}

void hub_work(Hub *hub) {
    hub_read_clock(hub);
    for (Event *event = board_take_events(hub->config.board), *next; event; event = next) {
        next = event->next;
        take_event(hub, event);
        event_destroy(event);
    }
    if (!hub->rota.next_viewer && hub->now_ns >= presence_deadline_ns(hub)) {
        presence_announce(&hub->presence, hub->now_ns);
        rota_begin_round(hub, false);
    }
    if (!hub->rota.next_viewer && hub->now_ns >= hub->rest_ends_ns) {
        hub->rest_ends_ns = NEVER_NS;
        rota_begin_round(hub, false);
    }
    bandwidth_wake_waiting(&hub->bandwidth, hub->now_ns, wake_for_bandwidth, hub);
    rota_work(hub);
    if (hub->now_ns >= hub->sweep_ns)
        sweep_run(hub);
}

int64_t hub_deadline_ns(const Hub *hub) {
    if (rota_has_work(&hub->rota))
        return hub->now_ns;
    return number_min(number_min(hub->sweep_ns, presence_deadline_ns(hub)),
                      number_min(hub->rest_ends_ns, bandwidth_deadline_ns(&hub->bandwidth)));
}
