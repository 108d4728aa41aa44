// Presence: who is here, where they point and where they look.
#include "hub/presence.h"

#include "base/number.h"

#define SHORTEST_INTERVAL_NS (75 * MILLISECOND_NS)
#define SEAT_NEWS_NS_PER_CLIENT (MILLISECOND_NS / 8)
// The head count alone can wait, or a rush of joiners would all be told of each other.
#define HEAD_COUNT_NS_PER_CLIENT (5 * MILLISECOND_NS)
// However short the bandwidth, and however long the last announcement.
#define LONGEST_INTERVAL_FOR_BANDWIDTH_NS (2 * SECOND_NS)

void presence_free(Presence *presence) {
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        for (SeatPart part = 0; part < SEAT_PART_COUNT; part++)
            buffer_free(&presence->seats[seat].texts[part]);
    buffer_free(&presence->announcement);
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

void presence_set_player(Presence *presence, const KnownPlayer *player, Role role) {
    if (player->seat != NO_SEAT)
        frame_text_seat_player(renew(presence, player->seat, SEAT_PLAYER), player->seat,
                               &player->record, role);
}

void presence_set_cursor(Presence *presence, const KnownPlayer *player, Cursor cursor) {
    if (player->seat != NO_SEAT)
        frame_text_seat_cursor(renew(presence, player->seat, SEAT_CURSOR), player->seat, cursor);
}

void presence_set_view(Presence *presence, const KnownPlayer *player, Rect view) {
    if (player->seat != NO_SEAT)
        frame_text_seat_view(renew(presence, player->seat, SEAT_VIEW), player->seat, view);
}

void presence_leave(Presence *presence, KnownPlayer *player) {
    int seat = player->seat;
    if (seat == NO_SEAT)
        return;
    presence_set_cursor(presence, player, (Cursor){0});
    presence_set_view(presence, player, (Rect){0});
    frame_text_seat_player(renew(presence, seat, SEAT_PLAYER), seat, NULL, ROLE_NONE);
    presence->seats[seat].player = NULL;
    player->seat = NO_SEAT;
}

// A free seat, or else the one idle for longest.
static Seat *least_needed_seat(Presence *presence) {
    Seat *best = presence->seats;
    for (Seat *seat = presence->seats; seat < presence->seats + SEAT_COUNT; seat++) {
        if (!seat->player)
            return seat;
        if (seat->active_ns < best->active_ns)
            best = seat;
    }
    return best;
}

void presence_enter(Presence *presence, KnownPlayer *player, Role role, bool active,
                    int64_t now_ns) {
    if (player->seat == NO_SEAT) {
        Seat *seat = least_needed_seat(presence);
        if (seat->player && !(active && now_ns - seat->active_ns >= SEAT_IDLE_NS))
            return;
        if (seat->player)
            presence_leave(presence, seat->player);
        seat->player = player;
        seat->active_ns = now_ns - SEAT_IDLE_NS; // to have come is not yet to be active
        player->seat = (int)(seat - presence->seats);
        presence_set_player(presence, player, role);
    }
    if (active)
        presence->seats[player->seat].active_ns = now_ns;
}

static void write_part(const Presence *presence, SeatPart part, int64_t since_version,
                       Buffer *out) {
    bool opened = false;
    for (const Seat *seat = presence->seats; seat < presence->seats + SEAT_COUNT; seat++) {
        if (seat->versions[part] <= since_version || (since_version == 0 && !seat->player))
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

int64_t presence_interval_ns(const Presence *presence, size_t client_count, size_t max_bandwidth) {
    bool has_seat_news = presence->seats_version > presence->announced;
    int64_t for_crowd_ns = (int64_t)client_count *
                           (has_seat_news ? SEAT_NEWS_NS_PER_CLIENT : HEAD_COUNT_NS_PER_CLIENT);
    return number_max(number_max(SHORTEST_INTERVAL_NS, for_crowd_ns),
                      bandwidth_interval_ns(presence, client_count, max_bandwidth));
}
