// A room's link to its board: the commands that are out, and the board as of its last event.
#pragma once

#include "channel/channel.h"
#include "system/limiter.h"
#include "view/shared_text.h"

typedef struct Uplink Uplink;

Uplink *uplink_create(Channel *channel, Limiter *limiter, Clock clock);
void uplink_destroy(Uplink *uplink);

// Fails with ERROR_RATE_LIMITED if too much waits for the boards, in all or from that address.
bool uplink_has_room(const Uplink *uplink, Address address, Role role, Error *error);
// Takes the command over. Its weight counts against its address until its reply is taken.
void uplink_submit(Uplink *uplink, Command *command);
// Keeps the board's note of the ids in use ahead of this one, or with `is_last` exactly at it.
void uplink_note_player_id(Uplink *uplink, int64_t id, bool is_last);

// The next, for the caller to destroy, or NULL.
Event *uplink_take_event(Uplink *uplink);

// From now on the status gives guests this role, whatever the board says.
void uplink_set_guests(Uplink *uplink, Role guests);
const Status *uplink_status(const Uplink *uplink);
int64_t uplink_seq(const Uplink *uplink);
// The `status` message. The uplink holds it until the next event.
SharedText *uplink_status_text(Uplink *uplink);
// Gives the result the board's generation and seq.
void uplink_stamp(const Uplink *uplink, Result *result);
// Its `max_late_ns` is over the last ten seconds or so.
BoardStats uplink_stats(Uplink *uplink);
// False, with the reason, unless the board's thread and its store work.
bool uplink_is_healthy(const Uplink *uplink, Error *error);
