// Presence: who is here, where they point and where they look.
#include "hub/presence.h"

void presence_free(Presence *presence) {
    for (int seat = 0; seat < SEAT_COUNT; seat++)
        for (SeatPart part = 0; part < SEAT_PART_COUNT; part++)
            buffer_free(&presence->seats[seat].texts[part]);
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

void presence_write(const Presence *presence, int64_t since_version, Buffer *out) {
    if (presence->online_version > since_version)
        frame_text_online(out, presence->online);
    if (presence->seats_version <= since_version)
        return;
    for (SeatPart part = 0; part < SEAT_PART_COUNT; part++)
        write_part(presence, part, since_version, out);
}
