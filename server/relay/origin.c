// Accepting relays, and giving them up.
#include "relay/origin.h"

#include "base/memory.h"
#include "gateway/metrics.h"
#include "relay/downlink.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct KnownRelay {
    uint64_t address, attempt, session;
    Downlink *downlink;
    bool is_heard; // since it was accepted
} KnownRelay;

struct Origin {
    OriginConfig config;
    Map relays; // by address
    uint64_t last_session;
    int64_t lost_count;
    bool is_stopping;
};

static void note_board(void *context, const char *name, bool exists) {
    const KnownRelay *relay;
    for (size_t at = 0; (relay = map_next(&((Origin *)context)->relays, &at));)
        downlink_note_board(relay->downlink, name, exists);
}

Origin *origin_create(const OriginConfig *config) {
    Origin *origin = memory_alloc(sizeof *origin);
    *origin = (Origin){
        .config = *config, .relays = map_make(sizeof(uint64_t)), .last_session = config->seed};
    site_watch_names(config->site, (NameWatcher){note_board, origin});
    return origin;
}

void origin_destroy(Origin *origin) {
    if (!origin)
        return;
    site_watch_names(origin->config.site, (NameWatcher){0});
    const KnownRelay *relay;
    for (size_t at = 0; (relay = map_next(&origin->relays, &at));)
        downlink_destroy(relay->downlink);
    map_free_with_values(&origin->relays);
    free(origin);
}

// Coming and going

// Only this makes a session, so the packets of one that has ended can never be applied again.
static KnownRelay *accept_relay(Origin *origin, const PacketHeader *open) {
    const OriginConfig *config = &origin->config;
    uint64_t session = ++origin->last_session;
    Link *link = link_create(&config->bus, config->clock, open->from, session);
    RemotesConfig remotes = {config->site, direct_receivers(config->direct), config->limiter};
    KnownRelay *relay = memory_alloc(sizeof *relay);
    *relay = (KnownRelay){.address = open->from,
                          .attempt = open->attempt,
                          .session = session,
                          .downlink = downlink_create(link, &remotes, config->direct)};
    map_put(&origin->relays, &relay->address, relay);
    return relay;
}

static void give_up(Origin *origin, KnownRelay *relay, const char *cause) {
    size_t connections = downlink_count_connections(relay->downlink);
    if (relay->is_heard && !origin->is_stopping)
        log_write(&origin->config.log, connections ? LOG_LEVEL_WARNING : LOG_LEVEL_INFO,
                  "relay %016" PRIx64 " has gone, with %zu connections: %s", relay->address,
                  connections, cause);
    origin->lost_count += connections > 0;
    downlink_destroy(relay->downlink);
    free(relay);
}

// Packets

static void reply(const Origin *origin, const PacketHeader *to, PacketKind kind, uint64_t session) {
    packet_send(&origin->config.bus, to->from,
                (PacketHeader){.kind = kind, .session = session, .attempt = to->attempt}, NULL, 0);
}

// A relay asks until it is answered, so a server that was paused finds many of these at once.
static void take_open(Origin *origin, const PacketHeader *open) {
    KnownRelay *relay = map_get(&origin->relays, &open->from);
    if (relay && open->attempt > relay->attempt) {
        give_up(origin, map_remove(&origin->relays, &open->from), "it has asked for a new link");
        relay = NULL;
    }
    if (!relay && !origin->is_stopping)
        relay = accept_relay(origin, open);
    if (relay && open->attempt == relay->attempt)
        reply(origin, open, PACKET_ACCEPT, relay->session);
}

static void take_packet(Origin *origin, const Packet *packet) {
    const PacketHeader *header = &packet->header;
    if (header->from == SERVER_ADDRESS)
        return;
    bool is_ours = packet_is_our_version(packet);
    KnownRelay *relay = is_ours ? map_get(&origin->relays, &header->from) : NULL;
    if (is_ours && header->kind == PACKET_OPEN) {
        take_open(origin, header);
    } else if (relay && header->session == relay->session) {
        if (!relay->is_heard && header->kind == PACKET_STREAM) {
            relay->is_heard = true;
            log_write(&origin->config.log, LOG_LEVEL_INFO, "relay %016" PRIx64 " has joined",
                      relay->address);
        }
        downlink_take_packet(relay->downlink, packet);
    } else if (header->kind != PACKET_RESET) {
        reply(origin, header, PACKET_RESET, header->session);
    }
}

// Returns true, having freed the relay, if it has been lost.
static bool work_on(void *value, void *origin) {
    KnownRelay *relay = value;
    const char *failure = downlink_failure(relay->downlink);
    if (failure)
        give_up(origin, relay, failure);
    else
        downlink_work(relay->downlink);
    return failure;
}

void origin_work(Origin *origin) {
    for (Packet packet = {0}; packet_receive(&origin->config.bus, &packet);)
        take_packet(origin, &packet);
    map_remove_if(&origin->relays, work_on, origin);
}

int64_t origin_deadline_ns(const Origin *origin) {
    int64_t due_ns = NEVER_NS;
    const KnownRelay *relay;
    for (size_t at = 0; (relay = map_next(&origin->relays, &at));)
        due_ns = number_min(due_ns, downlink_deadline_ns(relay->downlink));
    return due_ns;
}

void origin_shut_down(Origin *origin) {
    origin->is_stopping = true;
    const KnownRelay *relay;
    for (size_t at = 0; (relay = map_next(&origin->relays, &at));)
        downlink_say_goodbye(relay->downlink);
}

// Counts

size_t origin_count_relays(const Origin *origin) {
    size_t count = 0;
    const KnownRelay *relay;
    for (size_t at = 0; (relay = map_next(&origin->relays, &at));)
        count += relay->is_heard;
    return count;
}

void origin_write_metrics(const Origin *origin, Buffer *text) {
    size_t connections = 0;
    const KnownRelay *relay;
    for (size_t at = 0; (relay = map_next(&origin->relays, &at));)
        connections += downlink_count_connections(relay->downlink);
    const Metric metrics[] = {
        {"lifeboard_relays", "gauge", "Relays that are linked.",
         (double)origin_count_relays(origin)},
        {"lifeboard_relayed_clients", "gauge", "Open WebSocket connections at them.",
         (double)connections},
        {"lifeboard_lost_relays_total", "counter", "Relays that went while they had connections.",
         (double)origin->lost_count},
    };
    metrics_write(metrics, ARRAY_LENGTH(metrics), text);
}
