// From a subscription's records to an audience.
#include "relay/replica.h"

#include "base/memory.h"
#include "relay/frame_codec.h"
#include "site/agenda.h"

#include <stdlib.h>

#define SEATLESS_PRESENCE_RATE ((Rate){10, 10})

struct Replicas {
    ViewsConfig config;
    Link *link;
    Map by_id, by_board;
    Agenda *agenda;
    int64_t last_id;
};

struct Replica {
    Replicas *all;
    int64_t id;
    BoardKey board;
    size_t holders;
    Audience *audience;
    AgendaItem item;
    Bucket seatless_presence;
};

Replicas *replicas_create(const ViewsConfig *config) {
    Replicas *all = memory_alloc(sizeof *all);
    *all = (Replicas){.config = *config,
                      .by_id = map_make(sizeof(int64_t)),
                      .by_board = map_make(sizeof(BoardKey)),
                      .agenda = agenda_create()};
    return all;
}

void replicas_destroy(Replicas *all) {
    map_free(&all->by_id);
    map_free(&all->by_board);
    agenda_destroy(all->agenda);
    free(all);
}

void replicas_set_link(Replicas *all, Link *link) {
    all->link = link;
    map_free(&all->by_id);
    map_free(&all->by_board);
}

void replicas_forget_board(Replicas *all, const BoardKey *board) {
    map_remove(&all->by_board, board);
}

// One of them

Replica *replica_hold(Replicas *all, const BoardKey *board) {
    Replica *replica = map_get(&all->by_board, board);
    if (!replica) {
        replica = memory_alloc(sizeof *replica);
        *replica = (Replica){.all = all,
                             .id = ++all->last_id,
                             .board = *board,
                             .audience = audience_create(&all->config),
                             .item = {.agenda = all->agenda, .owner = replica}};
        map_put(&all->by_id, &replica->id, replica);
        map_put(&all->by_board, board, replica);
    }
    replica->holders++;
    return replica;
}

void replica_release(Replica *replica) {
    Replicas *all = replica->all;
    if (--replica->holders > 0)
        return;
    map_remove(&all->by_id, &replica->id);
    if (map_get(&all->by_board, &replica->board) == replica)
        map_remove(&all->by_board, &replica->board);
    agenda_item_remove(&replica->item);
    audience_destroy(replica->audience);
    free(replica);
}

int64_t replica_id(const Replica *replica) {
    return replica->id;
}

Audience *replica_audience(const Replica *replica) {
    return replica->audience;
}

bool replica_passes_presence(Replica *replica, int64_t player) {
    return presence_has_seat_for(views_presence(audience_views(replica->audience)), player) ||
           bucket_take(&replica->seatless_presence, SEATLESS_PRESENCE_RATE, 1,
                       clock_now_ns(&replica->all->config.clock));
}

// Records

static bool take_seat(Presence *presence, Record record) {
    SeatPlace place;
    if (!record_take(&record, &place, sizeof place) || place.seat >= SEAT_COUNT ||
        place.part >= SEAT_PART_COUNT || record.length == 0)
        return false;
    presence_take_news(presence, &(SeatNews){(int)place.seat, (SeatPart)place.part, record.number,
                                             record.bytes, record.length});
    return true;
}

static bool take_frames(Audience *audience, Record record) {
    while (record.length > 0) {
        Frame *frame = frame_decode(&record);
        if (!frame)
            return false;
        audience_take_frame(audience, frame, record.number);
        frame_destroy(frame);
    }
    return true;
}

static bool take(Audience *audience, Record record) {
    Views *views = audience_views(audience);
    switch (record.kind) {
    case RECORD_EPOCH:
        views_set_epoch(views, record.number);
        return true;
    case RECORD_ONLINE:
        presence_set_online(views_presence(views), (size_t)record.number);
        return true;
    case RECORD_SEAT:
        return take_seat(views_presence(views), record);
    default:
        return take_frames(audience, record);
    }
}

bool replicas_take(Replicas *all, Record record) {
    Replica *replica = map_get(&all->by_id, &record.id);
    if (!replica)
        return true; // its last viewer has left meanwhile
    bool makes_sense = take(replica->audience, record);
    agenda_item_set_deadline(&replica->item, audience_deadline_ns(replica->audience));
    return makes_sense;
}

// Work

static void work(void *context) {
    Replica *replica = context;
    Replicas *all = replica->all;
    int64_t finished_frame = audience_work(replica->audience);
    if (finished_frame && map_get(&all->by_id, &replica->id))
        link_put(all->link,
                 (Record){.kind = RECORD_FRAME_DONE, .id = replica->id, .number = finished_frame});
    agenda_item_set_deadline(&replica->item, audience_deadline_ns(replica->audience));
}

void replicas_work(Replicas *all) {
    agenda_work(all->agenda, clock_now_ns(&all->config.clock), work);
}

int64_t replicas_deadline_ns(const Replicas *all) {
    return agenda_deadline_ns(all->agenda);
}
