// A room's link to its board.
#include "room/uplink.h"

#include "base/map.h"
#include "base/memory.h"
#include "protocol/notice.h"
#include "system/limits.h"

#include <stdlib.h>

// So many ids are reserved at a time, when half of the last lot are used. A crash skips the rest.
#define RESERVED_PLAYER_IDS 1000
// The worst lateness is kept for this window and the one before.
#define LATENESS_WINDOW_NS (5 * SECOND_NS)
// Longer than any one generation or commit should take.
#define UNRESPONSIVE_NS (10 * SECOND_NS)

typedef struct Weight {
    Address address;
    int64_t bytes;
} Weight;

struct Uplink {
    Channel *channel;
    Limiter *limiter;
    Clock clock;
    int64_t reserved_player_id;
    Map weights; // of the commands that are out, by address

    Status status;
    bool has_own_guests;
    SharedText *status_text; // NULL until someone needs it
    int64_t seq;
    BoardStats stats;
    int64_t window;
    int64_t max_late_ns[2];
};

Uplink *uplink_create(Channel *channel, Limiter *limiter, Clock clock) {
    Uplink *uplink = memory_alloc(sizeof *uplink);
    uplink->channel = channel;
    uplink->limiter = limiter;
    uplink->clock = clock;
    uplink->weights = map_make(sizeof(Address));
    return uplink;
}

// The commands that are still out will never be answered.
void uplink_destroy(Uplink *uplink) {
    const Weight *weight;
    for (size_t at = 0; (weight = map_next(&uplink->weights, &at));)
        limiter_hold(uplink->limiter, GAUGE_QUEUED_BYTES, weight->address, -weight->bytes);
    map_free_with_values(&uplink->weights);
    shared_text_release(uplink->status_text);
    free(uplink);
}

// To the board

bool uplink_has_room(const Uplink *uplink, Address address, Role role, Error *error) {
    if (role == ROLE_ADMIN)
        return true;
    if (!limiter_has_room(uplink->limiter, GAUGE_QUEUED_BYTES, address, 1))
        return error_rate_limited(error, BUSY_RETRY_NS,
                                  "too many requests from your address are waiting for the board");
    return limiter_total(uplink->limiter, GAUGE_QUEUED_BYTES) < (int64_t)MAX_QUEUED_BYTES ||
           error_rate_limited(error, BUSY_RETRY_NS, "too many requests are waiting for the board");
}

static void count_weight(Uplink *uplink, const Command *command, int sign) {
    Address address = command->player.address;
    int64_t change = sign * (int64_t)command->weight_bytes;
    limiter_hold(uplink->limiter, GAUGE_QUEUED_BYTES, address, change);
    Weight *weight = map_get(&uplink->weights, &address);
    if (!weight)
        map_put(&uplink->weights, &address,
                memory_copy(&(Weight){address, change}, sizeof *weight));
    else if ((weight->bytes += change) == 0)
        free(map_remove(&uplink->weights, &address));
}

void uplink_submit(Uplink *uplink, Command *command) {
    count_weight(uplink, command, 1);
    channel_send_command(uplink->channel, command);
}

void uplink_note_player_id(Uplink *uplink, int64_t id, bool is_last) {
    if (!is_last && id + RESERVED_PLAYER_IDS / 2 <= uplink->reserved_player_id)
        return;
    uplink->reserved_player_id = is_last ? id : id + RESERVED_PLAYER_IDS;
    channel_reserve_player_ids(uplink->channel, uplink->reserved_player_id);
}

// From the board

static void turn_window(Uplink *uplink) {
    int64_t window = clock_now_ns(&uplink->clock) / LATENESS_WINDOW_NS;
    if (window == uplink->window)
        return;
    uplink->max_late_ns[1] = window == uplink->window + 1 ? uplink->max_late_ns[0] : 0;
    uplink->max_late_ns[0] = 0;
    uplink->window = window;
}

static void forget_status_text(Uplink *uplink) {
    shared_text_release(uplink->status_text);
    uplink->status_text = NULL;
}

Event *uplink_take_event(Uplink *uplink) {
    Event *event = channel_take_event(uplink->channel);
    if (!event)
        return NULL;
    if (event->status && uplink->has_own_guests)
        event->status->guests = uplink->status.guests;
    if (event->status)
        uplink->status = *event->status;
    if (event->command)
        count_weight(uplink, event->command, -1);
    uplink->status.generation = event->generation;
    uplink->status.population = event->population;
    uplink->seq = event->seq;
    forget_status_text(uplink);

    uplink->stats = event->stats;
    if (event->stats.max_late_ns) {
        turn_window(uplink);
        uplink->max_late_ns[0] = number_max(uplink->max_late_ns[0], event->stats.max_late_ns);
    }
    return event;
}

void uplink_set_guests(Uplink *uplink, Role guests) {
    uplink->has_own_guests = true;
    uplink->status.guests = guests;
    forget_status_text(uplink);
}

const Status *uplink_status(const Uplink *uplink) {
    return &uplink->status;
}

int64_t uplink_seq(const Uplink *uplink) {
    return uplink->seq;
}

SharedText *uplink_status_text(Uplink *uplink) {
    if (!uplink->status_text)
        uplink->status_text = shared_text_create(notice_status(&uplink->status));
    return uplink->status_text;
}

void uplink_stamp(const Uplink *uplink, Result *result) {
    result->generation = uplink->status.generation;
    result->seq = uplink->seq;
}

BoardStats uplink_stats(Uplink *uplink) {
    turn_window(uplink);
    BoardStats stats = uplink->stats;
    stats.max_late_ns = number_max(uplink->max_late_ns[0], uplink->max_late_ns[1]);
    return stats;
}

bool uplink_is_healthy(const Uplink *uplink, Error *error) {
    if (uplink->status.storage_error[0])
        return error_set(error, ERROR_STORAGE, "%s", uplink->status.storage_error);
    int64_t since_ns = channel_busy_since_ns(uplink->channel);
    int64_t busy_ns = since_ns ? clock_now_ns(&uplink->clock) - since_ns : 0;
    return busy_ns < UNRESPONSIVE_NS ||
           error_set(error, ERROR_CONFLICT, "the board has not answered for %d s",
                     (int)(busy_ns / SECOND_NS));
}
