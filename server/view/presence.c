// Presence: who is here, where they point and where they look.
#include "view/presence.h"

#include "base/memory.h"
#include "base/number.h"
#include "system/limits.h"

#include <stdlib.h>

#define SHORTEST_INTERVAL_NS (75 * MILLISECOND_NS)
#define SEAT_NEWS_NS_PER_CLIENT (MILLISECOND_NS / 8)
// The head count alone can wait, or a rush of joiners would all be told of each other.
#define HEAD_COUNT_NS_PER_CLIENT (5 * MILLISECOND_NS)
// However short the bandwidth, and however long the last announcement.
#define LONGEST_INTERVAL_FOR_BANDWIDTH_NS (2 * SECOND_NS)

#define NO_SEAT (-1)

typedef struct Seat {
    int64_t active_ns;
    int64_t versions[SEAT_PART_COUNT];
    Buffer texts[SEAT_PART_COUNT];
} Seat;

struct Presence {
    int64_t version;
    size_t online;
    int64_t online_version;
    int64_t seats_version; // the newest of any seat

    // Viewers are told in batches. Most want just the last batch, so that is written once.
    int64_t announced, announced_before; // versions
    int64_t announced_ns;
    Buffer announcement;

    int64_t players[SEAT_COUNT]; // 0 for a free seat
    Seat seats[SEAT_COUNT];
};

Presence *presence_create(void) {
    return memory_alloc(sizeof(Presence));
}

void presence_destroy(Presence *presence) {
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        for (SeatPart part = 0; part < SEAT_PART_COUNT; part++)
            buffer_free(&presence->seats[seat].texts[part]);
    buffer_free(&presence->announcement);
    free(presence);
}

void presence_set_online(Presence *presence, size_t online) {
    if (online != presence->online)
        presence->online_version = ++presence->version;
    presence->online = online;
}

// Returns the part's text, emptied for its new value.
static Buffer *renew(Presence *presence, int seat, SeatPart part) {
    presence->seats[seat].versions[part] = presence->seats_version = ++presence->version;
    Buffer *text = &presence->seats[seat].texts[part];
    buffer_truncate(text, 0);
    return text;
}

static int find_seat(const Presence *presence, int64_t player) {
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        if (presence->players[seat] == player)
            return seat;
    return NO_SEAT;
}

void presence_set_player(Presence *presence, const Player *player, Role role) {
    int seat = find_seat(presence, player->id);
    if (seat != NO_SEAT)
        frame_text_seat_player(renew(presence, seat, SEAT_PLAYER), seat, player, role);
}

void presence_set_cursor(Presence *presence, int64_t player, Cursor cursor) {
    int seat = find_seat(presence, player);
    if (seat != NO_SEAT)
        frame_text_seat_cursor(renew(presence, seat, SEAT_CURSOR), seat, cursor);
}

void presence_set_view(Presence *presence, int64_t player, Rect view) {
    int seat = find_seat(presence, player);
    if (seat != NO_SEAT)
        frame_text_seat_view(renew(presence, seat, SEAT_VIEW), seat, view);
}

void presence_leave(Presence *presence, int64_t player) {
    int seat = find_seat(presence, player);
    if (seat == NO_SEAT)
        return;
    presence_set_cursor(presence, player, (Cursor){0});
    presence_set_view(presence, player, (Rect){0});
    frame_text_seat_player(renew(presence, seat, SEAT_PLAYER), seat, NULL, ROLE_NONE);
    presence->players[seat] = 0;
}

// Frees the seat that has been idle for longest, if that is long enough.
static int vacate_idle_seat(Presence *presence, int64_t now_ns) {
    int idlest = 0;
    for (int seat = 1; seat < SEAT_COUNT; seat++)
        if (presence->seats[seat].active_ns < presence->seats[idlest].active_ns)
            idlest = seat;
    if (now_ns - presence->seats[idlest].active_ns < SEAT_IDLE_NS)
        return NO_SEAT;
    presence_leave(presence, presence->players[idlest]);
    return idlest;
}

void presence_enter(Presence *presence, const Player *player, Role role, bool active,
                    int64_t now_ns) {
    int seat = find_seat(presence, player->id);
    if (seat == NO_SEAT) {
        seat = find_seat(presence, 0);
        if (seat == NO_SEAT && active)
            seat = vacate_idle_seat(presence, now_ns);
        if (seat == NO_SEAT)
            return;
        presence->players[seat] = player->id;
        presence->seats[seat].active_ns =
            now_ns - SEAT_IDLE_NS; // arriving does not count as activity
        presence_set_player(presence, player, role);
    }
    if (active)
        presence->seats[seat].active_ns = now_ns;
}

// Copies

int64_t presence_visit_news(const Presence *presence, int64_t since_version,
                            void (*visit)(void *context, const SeatNews *news), void *context) {
    for (int seat = 0; seat < SEAT_COUNT && presence->seats_version > since_version; seat++) {
        for (SeatPart part = 0; part < SEAT_PART_COUNT; part++) {
            const Buffer *text = &presence->seats[seat].texts[part];
            if (presence->seats[seat].versions[part] > since_version)
                visit(context,
                      &(SeatNews){seat, part, presence->players[seat], text->data, text->length});
        }
    }
    return presence->version;
}

void presence_take_news(Presence *presence, const SeatNews *news) {
    presence->players[news->seat] = news->player;
    buffer_append(renew(presence, news->seat, news->part), news->text, news->length);
}

size_t presence_online(const Presence *presence) {
    return presence->online;
}

bool presence_has_seat_for(const Presence *presence, int64_t player) {
    return find_seat(presence, player) != NO_SEAT || find_seat(presence, 0) != NO_SEAT;
}

// Telling viewers

static void write_part(const Presence *presence, SeatPart part, int64_t since_version,
                       Buffer *out) {
    bool opened = false;
    for (int i = 0; i < SEAT_COUNT; i++) {
        const Seat *seat = &presence->seats[i];
        if (seat->versions[part] <= since_version || (since_version == 0 && !presence->players[i]))
            continue;
        size_t comma = opened ? 0 : 1;
        if (!opened)
            frame_text_open_seats(out, part);
        buffer_append(out, seat->texts[part].data + comma, seat->texts[part].length - comma);
        opened = true;
    }
    if (opened)
        buffer_append_text(out, FRAME_LIST_END);
}

static void write_since(const Presence *presence, int64_t since_version, Buffer *out) {
    if (presence->online_version > since_version)
        frame_text_online(out, presence->online);
    if (presence->seats_version <= since_version)
        return;
    for (SeatPart part = 0; part < SEAT_PART_COUNT; part++)
        write_part(presence, part, since_version, out);
}

int64_t presence_write(const Presence *presence, int64_t since_version, Buffer *out) {
    if (presence->announced_before > 0 && since_version >= presence->announced_before) {
        buffer_append(out, presence->announcement.data, presence->announcement.length);
        return presence->announced;
    }
    write_since(presence, since_version, out);
    return presence->version;
}

void presence_announce(Presence *presence, int64_t now_ns) {
    if (presence->version == presence->announced)
        return;
    buffer_truncate(&presence->announcement, 0);
    write_since(presence, presence->announced, &presence->announcement);
    presence->announced_before = presence->announced;
    presence->announced = presence->version;
    presence->announced_ns = now_ns;
}

// Cursors give way to cells: in a crowd they move less often, to keep to a part of the bandwidth.
static int64_t bandwidth_interval_ns(const Presence *presence, size_t client_count,
                                     size_t max_bandwidth) {
    if (max_bandwidth == 0)
        return 0;
    double seconds = (double)(presence->announcement.length * client_count) /
                     ((double)max_bandwidth * PRESENCE_BANDWIDTH_PART);
    return number_min((int64_t)(seconds * 1000) * MILLISECOND_NS,
                      LONGEST_INTERVAL_FOR_BANDWIDTH_NS);
}

static int64_t interval_ns(const Presence *presence, size_t client_count, size_t max_bandwidth) {
    bool has_seat_news = presence->seats_version > presence->announced;
    int64_t for_crowd_ns = (int64_t)client_count *
                           (has_seat_news ? SEAT_NEWS_NS_PER_CLIENT : HEAD_COUNT_NS_PER_CLIENT);
    return number_max(number_max(SHORTEST_INTERVAL_NS, for_crowd_ns),
                      bandwidth_interval_ns(presence, client_count, max_bandwidth));
}

int64_t presence_due_ns(const Presence *presence, size_t client_count, size_t max_bandwidth) {
    if (presence->version == presence->announced)
        return NEVER_NS;
    return presence->announced_ns + interval_ns(presence, client_count, max_bandwidth);
}

int64_t presence_announced(const Presence *presence) {
    return presence->announced;
}
