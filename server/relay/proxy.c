// Between a relay's connections and its link.
#include "relay/proxy.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// No `drawn` or `presence` of the page's is longer.
#define MAX_REPORT_BYTES 255
// Past this, the server gets them all, and charges for them.
#define DROPPED_PRESENCE_RATE ((Rate){50, 100})

struct Proxies {
    Replicas *replicas;
    Clock clock;
    Link *link;
    Map by_id;
    int64_t last_id;
    bool is_draining;
};

struct Proxy {
    const Peer *peer;
    void *connection;
    Link *link; // NULL once it is cut off
    bool is_in_message;

    Proxies *all;
    int64_t id;
    Replica *replica;
    Standing standing;
    Credit owed; // by the server
    Bucket dropped_presence;
};

static void put(const Proxy *proxy, RecordKind kind, int64_t number, const void *bytes,
                size_t length) {
    if (proxy->link)
        link_put(proxy->link, (Record){kind, proxy->id, number, bytes, length});
}

static void update(Proxy *proxy) {
    size_t window_bytes = proxy->standing.is_admin ? ADMIN_PIECE_WINDOW_BYTES : PIECE_WINDOW_BYTES;
    proxy->standing.must_wait = proxy->all->is_draining || proxy->owed.bytes >= window_bytes ||
                                proxy->owed.pieces >= PIECE_WINDOW;
    proxy->peer->update(proxy->connection, proxy->standing);
}

// To the server

static void watch(void *proxy, View view, int64_t serial) {
    put(proxy, RECORD_WATCH, serial, &view, sizeof view);
}

static bool settle_request(Proxy *proxy, const Request *request) {
    if (request->type == REQUEST_PRESENCE)
        return !replica_passes_presence(proxy->replica, proxy->standing.player) &&
               bucket_take(&proxy->dropped_presence, DROPPED_PRESENCE_RATE, 1,
                           clock_now_ns(&proxy->all->clock));
    if (request->type != REQUEST_DRAWN ||
        !proxy->peer->awaits_report(proxy->connection, request->frame))
        return false;
    proxy->peer->note_drawn(proxy->connection, request->frame);
    return true;
}

// Every viewer sends these all the time, and the server's work must not grow with them. Returns
// whether the message needs nothing of the server.
static bool settle_here(Proxy *proxy, Piece message) {
    if (message.length > MAX_REPORT_BYTES)
        return false;
    char text[MAX_REPORT_BYTES + 1];
    memcpy(text, message.bytes, message.length);
    text[message.length] = '\0';
    Request request;
    Error error;
    bool is_settled = request_parse(text, message.length, ROLE_VIEWER, false, &request, &error) &&
                      !request.id && settle_request(proxy, &request);
    request_free(&request);
    return is_settled;
}

void proxy_take(Proxy *proxy, Piece piece) {
    if (proxy->peer->is_closing(proxy->connection))
        return;
    bool is_whole = piece.last && piece.length > 0 && !proxy->is_in_message;
    proxy->is_in_message = !piece.last;
    if (!is_whole || !settle_here(proxy, piece)) {
        put(proxy, RECORD_PIECE, piece.last, piece.bytes, piece.length);
        credit_add(&proxy->owed, piece);
    }
    update(proxy);
}

Proxy *proxy_create(Proxies *all, const BoardKey *board, Address address, const Peer *peer,
                    void *connection) {
    Proxy *proxy = memory_alloc(sizeof *proxy);
    *proxy = (Proxy){.peer = peer,
                     .connection = connection,
                     .link = all->link,
                     .all = all,
                     .id = ++all->last_id,
                     .replica = replica_hold(all->replicas, board)};
    map_put(&all->by_id, &proxy->id, proxy);
    put(proxy, RECORD_CONNECT, replica_id(proxy->replica), &(Arrival){address, *board},
        sizeof(Arrival));
    peer->enter(connection, replica_audience(proxy->replica), watch, proxy);
    return proxy;
}

void proxy_destroy(Proxy *proxy) {
    proxy->peer->leave(proxy->connection);
    put(proxy, RECORD_DISCONNECT, 0, NULL, 0);
    map_remove(&proxy->all->by_id, &proxy->id);
    replica_release(proxy->replica);
    free(proxy);
}

// From the server

static bool take_text(Proxies *all, Record record) {
    size_t length = (size_t)record.id;
    if (length > record.length)
        return false;
    Buffer copy = {0};
    record_take(&record, buffer_extend(&copy, length), length);
    SharedText *text = shared_text_create(copy);
    for (int64_t id; record_take(&record, &id, sizeof id);) {
        const Proxy *proxy = map_get(&all->by_id, &id);
        if (proxy && record.kind == RECORD_TEXT)
            proxy->peer->send(proxy->connection, text, record.number);
        else if (proxy && record.kind == RECORD_STATUS)
            proxy->peer->send_status(proxy->connection, text);
        else if (proxy)
            proxy->peer->send_progress(proxy->connection, text);
    }
    shared_text_release(text);
    return true;
}

static bool take_refusal(const Proxy *proxy, Record record) {
    Error error;
    if (!record_take_error(&record, &error))
        return false;
    char *id = record.length ? memory_copy(record.bytes, record.length) : NULL;
    proxy->peer->refuse(proxy->connection, id, &error);
    free(id);
    return true;
}

static bool take_credit(Proxy *proxy, Record record) {
    Credit credit;
    if (!record_take(&record, &credit, sizeof credit) || credit.pieces > proxy->owed.pieces ||
        credit.bytes > proxy->owed.bytes)
        return false;
    proxy->owed.pieces -= credit.pieces;
    proxy->owed.bytes -= credit.bytes;
    return true;
}

static bool take_close(const Proxy *proxy, Record record) {
    if (record.number < CLOSE_SHUTDOWN || record.number > CLOSE_DELETED)
        return false;
    char *reason = memory_copy(record.bytes, record.length);
    proxy->peer->close(proxy->connection, (CloseCode)record.number, reason);
    free(reason);
    return true;
}

// The server has held it to the limits.
static bool take_pan(const Proxy *proxy, Record record) {
    Pan pan;
    return record_take_pan(&record, &pan) &&
           proxy->peer->pan(proxy->connection, pan, true, &(Error){0});
}

static bool take_watched(const Proxy *proxy, Record record) {
    int64_t from_frame;
    if (!record_take(&record, &from_frame, sizeof from_frame))
        return false;
    proxy->peer->note_watched(proxy->connection, (View){0}, record.number, from_frame);
    return true;
}

static bool take_for(Proxy *proxy, Record record) {
    switch (record.kind) {
    case RECORD_REFUSAL:
        return take_refusal(proxy, record);
    case RECORD_CLOSE:
        return take_close(proxy, record);
    case RECORD_STANDING:
        proxy->standing.player = record.number;
        proxy->standing.is_admin = record.length > 0 && record.bytes[0];
        return true;
    case RECORD_CREDIT:
        return take_credit(proxy, record);
    case RECORD_PAN:
        return take_pan(proxy, record);
    case RECORD_WATCHED:
        return take_watched(proxy, record);
    case RECORD_DRAWN:
        proxy->peer->note_drawn(proxy->connection, record.number);
        return true;
    default:
        return false;
    }
}

bool proxies_take(Proxies *all, Record record) {
    if (record.kind == RECORD_TEXT || record.kind == RECORD_STATUS ||
        record.kind == RECORD_PROGRESS)
        return take_text(all, record);
    Proxy *proxy = map_get(&all->by_id, &record.id);
    if (!proxy)
        return true; // it has left meanwhile
    bool makes_sense = take_for(proxy, record);
    update(proxy);
    return makes_sense;
}

// All of them

Proxies *proxies_create(Replicas *replicas, Clock clock) {
    Proxies *all = memory_alloc(sizeof *all);
    *all = (Proxies){.replicas = replicas, .clock = clock, .by_id = map_make(sizeof(int64_t))};
    return all;
}

void proxies_destroy(Proxies *all) {
    map_free(&all->by_id);
    free(all);
}

void proxies_set_link(Proxies *all, Link *link) {
    all->link = link;
}

void proxies_close_all(Proxies *all, CloseCode code, const char *reason) {
    const Proxy *proxy;
    for (size_t at = 0; (proxy = map_next(&all->by_id, &at));)
        proxy->peer->close(proxy->connection, code, reason);
}

void proxies_cut_off(Proxies *all, CloseCode code, const char *reason) {
    proxies_close_all(all, code, reason);
    Proxy *proxy;
    for (size_t at = 0; (proxy = map_next(&all->by_id, &at));)
        proxy->link = NULL;
    map_free(&all->by_id);
    all->link = NULL;
}

void proxies_drain(Proxies *all) {
    all->is_draining = true;
    if (all->link)
        link_put(all->link, (Record){.kind = RECORD_DRAIN});
    Proxy *proxy;
    for (size_t at = 0; (proxy = map_next(&all->by_id, &at));)
        update(proxy);
}
