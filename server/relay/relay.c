// Finding the server, handing out its records, and losing it.
#include "relay/relay.h"

#include "base/memory.h"
#include "relay/forwarder.h"
#include "relay/proxy.h"

#include <stdlib.h>

#define OPEN_INTERVAL_NS (250 * MILLISECOND_NS)
#define NO_SERVER_TEXT "this relay cannot reach the server; try again"

struct Relay {
    RelayConfig config;
    ViewUsage view_usage;
    Replicas *replicas;
    Proxies *proxies;
    Forwarder *forwarder;
    bool is_draining, has_warned_of_version;
    int64_t drained_ns; // when those who still await a reply are closed; else NEVER_NS

    Link *link; // or NULL
    uint64_t attempt, session;
    Map boards;    // the set of their names, besides the main one
    bool is_ready; // that set is whole
    int64_t open_ns;
};

Relay *relay_create(const RelayConfig *config) {
    Relay *relay = memory_alloc(sizeof *relay);
    *relay = (Relay){.config = *config,
                     .forwarder = forwarder_create(),
                     .drained_ns = NEVER_NS,
                     .boards = map_make(sizeof(BoardKey))};
    relay->replicas = replicas_create(&(ViewsConfig){
        config->clock, {config->limiter, &relay->view_usage}, config->max_bandwidth});
    relay->proxies = proxies_create(relay->replicas, config->clock);
    return relay;
}

void relay_destroy(Relay *relay) {
    if (!relay)
        return;
    if (relay->link)
        link_work(relay->link); // so that the server hears of the last disconnections
    link_destroy(relay->link);
    map_free(&relay->boards);
    forwarder_destroy(relay->forwarder);
    proxies_destroy(relay->proxies);
    replicas_destroy(relay->replicas);
    free(relay);
}

// The link

static void begin_link(Relay *relay, uint64_t session) {
    relay->session = session;
    relay->link = link_create(&relay->config.bus, relay->config.clock, SERVER_ADDRESS, session);
    replicas_set_link(relay->replicas, relay->link);
    proxies_set_link(relay->proxies, relay->link);
}

static void end_link(Relay *relay, CloseCode code, const char *cause) {
    if (relay->is_ready)
        log_write(&relay->config.log, LOG_LEVEL_WARNING, "lost the link to the server: %s", cause);
    relay->is_ready = false;
    proxies_cut_off(relay->proxies, code,
                    code == CLOSE_SHUTDOWN ? "the server is shutting down" : NO_SERVER_TEXT);
    replicas_set_link(relay->replicas, NULL);
    forwarder_fail(relay->forwarder, &(Error){.code = ERROR_STORAGE, .message = NO_SERVER_TEXT});
    map_free(&relay->boards);
    link_destroy(relay->link);
    relay->link = NULL;
    relay->attempt++;
}

static bool take_board(Relay *relay, Record record) {
    BoardKey key;
    if (!record_take(&record, &key, sizeof key))
        return false;
    if (record.number) {
        map_put(&relay->boards, &key, relay);
    } else {
        map_remove(&relay->boards, &key);
        replicas_forget_board(relay->replicas, &key);
    }
    return true;
}

static bool take_record(Relay *relay, Record record) {
    switch (record.kind) {
    case RECORD_BOARD:
        return take_board(relay, record);
    case RECORD_READY:
        relay->is_ready = true;
        log_write(&relay->config.log, LOG_LEVEL_INFO, "linked to the server");
        return true;
    case RECORD_GOODBYE:
        end_link(relay, CLOSE_SHUTDOWN, "it is stopping");
        return true;
    case RECORD_ANSWER:
        return forwarder_take(relay->forwarder, record);
    case RECORD_EPOCH:
    case RECORD_ONLINE:
    case RECORD_SEAT:
    case RECORD_FRAME:
        return replicas_take(relay->replicas, record);
    default:
        return proxies_take(relay->proxies, record);
    }
}

static void take_packet(Relay *relay, const Packet *packet) {
    const PacketHeader *header = &packet->header;
    if (!packet_is_our_version(packet)) {
        if (!relay->has_warned_of_version)
            log_write(&relay->config.log, LOG_LEVEL_ERROR,
                      "the server is version %s and this relay " LIFEBOARD_VERSION
                      "; they must be the same",
                      header->version);
        relay->has_warned_of_version = true;
    } else if (!relay->link && header->kind == PACKET_ACCEPT && header->attempt == relay->attempt) {
        begin_link(relay, header->session);
    } else if (relay->link && header->session == relay->session) {
        link_take_packet(relay->link, packet);
        for (Record record; relay->link && link_next(relay->link, &record);)
            if (!take_record(relay, record))
                end_link(relay, CLOSE_TRY_AGAIN, "it sent what makes no sense");
    } else if (relay->link && header->kind == PACKET_STREAM) {
        packet_send(&relay->config.bus, SERVER_ADDRESS,
                    (PacketHeader){.kind = PACKET_RESET, .session = header->session}, NULL, 0);
    }
}

static void work(void *context) {
    Relay *relay = context;
    for (Packet packet = {0}; packet_receive(&relay->config.bus, &packet);)
        take_packet(relay, &packet);
    if (relay->link && link_failure(relay->link))
        end_link(relay, CLOSE_TRY_AGAIN, link_failure(relay->link));
    replicas_work(relay->replicas);

    int64_t now_ns = clock_now_ns(&relay->config.clock);
    if (now_ns >= relay->drained_ns) {
        relay->drained_ns = NEVER_NS;
        proxies_close_all(relay->proxies, CLOSE_SHUTDOWN, DRAINED_TEXT);
    }
    if (relay->link) {
        link_work(relay->link);
    } else if (now_ns >= relay->open_ns) {
        relay->open_ns = now_ns + OPEN_INTERVAL_NS;
        packet_send(&relay->config.bus, SERVER_ADDRESS,
                    (PacketHeader){.kind = PACKET_OPEN, .attempt = relay->attempt}, NULL, 0);
    }
}

static int64_t deadline_ns(const void *context) {
    const Relay *relay = context;
    return number_min(number_min(replicas_deadline_ns(relay->replicas), relay->drained_ns),
                      relay->link ? link_deadline_ns(relay->link) : relay->open_ns);
}

// As a backend

static bool is_reachable(const void *relay) {
    return ((const Relay *)relay)->is_ready;
}

static bool lacks_board(const void *context, const char *board) {
    const Relay *relay = context;
    BoardKey key = board_key(board);
    return relay->is_ready && board[0] && !map_get(&relay->boards, &key);
}

static void *open_proxy(void *relay, const char *board, Address address, const Peer *peer,
                        void *connection) {
    BoardKey key = board_key(board);
    return proxy_create(((Relay *)relay)->proxies, &key, address, peer, connection);
}

static void take(void *proxy, Piece piece) {
    proxy_take(proxy, piece);
}

static void end(void *proxy) {
    proxy_destroy(proxy);
}

static void charge(void *context, Address address, size_t owed_bytes) {
    Relay *relay = context;
    if (relay->link)
        link_put(relay->link, (Record){RECORD_DEBT, 0, (int64_t)owed_bytes, (const char *)&address,
                                       sizeof address});
}

// Its health is its own: a proxy must go on sending viewers to it while the server's disk fails.
static void ask(void *context, const Query *query, const char *token, Asker asker) {
    Relay *relay = context;
    if (!relay->is_ready || !link_is_lively(relay->link))
        asker.answer(asker.context, NULL,
                     &(Error){.code = ERROR_STORAGE, .message = NO_SERVER_TEXT});
    else if (query->kind != QUERY_HEALTH)
        forwarder_ask(relay->forwarder, relay->link, query, token, asker);
    else if (relay->is_draining)
        asker.answer(asker.context, NULL,
                     &(Error){.code = ERROR_CANCELLED, .message = "this relay is stopping"});
    else
        asker.answer(asker.context, &(Buffer){0}, NULL);
}

static void cancel(void *context, const void *asker_context) {
    Relay *relay = context;
    forwarder_cancel(relay->forwarder, relay->link, asker_context);
}

static void drain(void *context) {
    Relay *relay = context;
    relay->is_draining = true;
    relay->drained_ns = clock_now_ns(&relay->config.clock) + DRAIN_NS;
    proxies_drain(relay->proxies);
}

Backend relay_backend(Relay *relay) {
    return (Backend){.context = relay,
                     .view_usage = &relay->view_usage,
                     .is_reachable = is_reachable,
                     .lacks_board = lacks_board,
                     .open = open_proxy,
                     .take = take,
                     .end = end,
                     .charge = charge,
                     .ask = ask,
                     .cancel = cancel,
                     .work = work,
                     .deadline_ns = deadline_ns,
                     .drain = drain};
}
