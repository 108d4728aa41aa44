// What goes out: queueing messages, and choosing each connection's next fragment.
//
// A message that has begun is finished first. Then come the outbox's ready letters, the acks whose
// frame has gone, and last a new frame. Frames and long messages wait for the bandwidth.
#include "hub/state.h"

#include "protocol/notice.h"

#include <string.h>

// Counting what is unsent

static void recount_unsent(Hub *hub, Connection *connection) {
    size_t unsent_bytes = connection->outbox.bytes + connection->sending.held_bytes;
    hub->unsent_bytes += unsent_bytes - connection->unsent_bytes;
    connection->unsent_bytes = unsent_bytes;
}

void output_discard(Hub *hub, Connection *connection) {
    outbox_clear(&connection->outbox);
    message_free(&connection->sending);
    recount_unsent(hub, connection);
}

static void close_as_too_slow(Hub *hub, Connection *connection) {
    connection_close(hub, connection, CLOSE_TOO_SLOW, "you are not reading fast enough");
    output_discard(hub, connection); // also if it was closing already
}

// An admin's export may be larger than the limit by itself, so admins are spared and not counted.
static void keep_unsent_within_limit(Hub *hub) {
    while (hub->unsent_bytes > MAX_UNSENT_BYTES) {
        Connection *slowest = NULL;
        size_t counted_bytes = 0;
        FOR_EACH_CONNECTION (hub, each) {
            if (each->role == ROLE_ADMIN)
                continue;
            counted_bytes += each->unsent_bytes;
            if (!slowest || each->unsent_bytes > slowest->unsent_bytes)
                slowest = each;
        }
        if (!slowest || counted_bytes <= MAX_UNSENT_BYTES)
            return;
        close_as_too_slow(hub, slowest);
    }
}

// Queueing

static void note_queued(Hub *hub, Connection *connection) {
    recount_unsent(hub, connection);
    if (connection->outbox.count > MAX_UNSENT_MESSAGES)
        close_as_too_slow(hub, connection);
    output_wake(hub, connection);
}

static void send_after(Hub *hub, Connection *connection, Buffer text, FeedMark mark) {
    SharedText *shared = shared_text_create(text);
    if (!connection->close_code) {
        if (mark.pan_serial)
            outbox_add_after(&connection->outbox, shared, mark);
        else
            outbox_add(&connection->outbox, shared);
        note_queued(hub, connection);
        keep_unsent_within_limit(hub);
    }
    shared_text_release(shared);
}

void output_send(Hub *hub, Connection *connection, Buffer text) {
    send_after(hub, connection, text, (FeedMark){0});
}

void output_refuse(Hub *hub, Connection *connection, const char *id, const Error *error) {
    hub->counters.refusals[error->code]++;
    output_send(hub, connection, notice_error(id, error));
}

Ack output_make_ack(const Hub *hub) {
    return (Ack){.generation = hub->status.generation, .seq = hub->seq};
}

void output_ack(Hub *hub, Connection *connection, const Request *request, const Ack *ack,
                FeedMark mark) {
    if (request->id)
        send_after(hub, connection, ack_write(request, ack), mark);
}

static bool may_listen(const Connection *connection) {
    return connection->role >= ROLE_VIEWER && !connection->close_code;
}

void output_broadcast(Hub *hub, Buffer text, const Connection *except) {
    SharedText *shared = shared_text_create(text);
    FOR_EACH_CONNECTION (hub, connection) {
        if (connection != except && may_listen(connection)) {
            outbox_add(&connection->outbox, shared);
            note_queued(hub, connection);
        }
    }
    shared_text_release(shared);
}

void output_status(Hub *hub, Connection *connection) {
    if (!may_listen(connection))
        return;
    if (!hub->status_text)
        hub->status_text = shared_text_create(notice_status(&hub->status));
    outbox_add_status(&connection->outbox, hub->status_text);
    note_queued(hub, connection);
}

// Choosing

typedef enum Due {
    DUE_NOTHING,
    DUE_CLOSE,
    DUE_LETTER,
    // These need bandwidth.
    DUE_REST_OF_MESSAGE,
    DUE_WATCH,
    DUE_FRAME,
} Due;

static FeedSource feed_source(const Hub *hub) {
    return (FeedSource){&hub->mirror, &hub->presence};
}

static bool is_held_by_pacing(const Hub *hub, const Connection *connection) {
    // While reading is paused the client's reports cannot arrive, and its acks need the frames.
    return connection->feed.shown.paced && !connection->paused &&
           !pacer_is_open(&connection->feed.pacer, hub->now_ns);
}

static Due find_due(const Hub *hub, Connection *connection) {
    if (!message_is_empty(&connection->sending))
        return DUE_REST_OF_MESSAGE;
    FeedSource source = feed_source(hub);
    bool has_news = feed_has_news(&connection->feed, &source); // first, as it may free acks
    if (outbox_peek(&connection->outbox, &connection->feed))
        return DUE_LETTER;
    if (connection->close_code)
        return DUE_CLOSE;
    if (is_held_by_pacing(hub, connection))
        return DUE_NOTHING;
    // A pan goes to the board only once the client can be written to, and can pay for it.
    if (feed_needs_watch(&connection->feed))
        return rest_holds_back(hub, connection) ? DUE_NOTHING : DUE_WATCH;
    // After the status of a new epoch, a frame of the old one would only confuse.
    return has_news && feed_next_moment(&connection->feed, &hub->mirror)->epoch == hub->status.epoch
               ? DUE_FRAME
               : DUE_NOTHING;
}

static bool may_go(Hub *hub, Connection *connection, Due due) {
    if (due < DUE_REST_OF_MESSAGE)
        return due != DUE_NOTHING;
    return bandwidth_ask(&hub->bandwidth, &connection->share, hub->now_ns);
}

void output_ask_to_write(Hub *hub, Connection *connection) {
    if (connection->write_asked_ns)
        return;
    connection->write_asked_ns = hub->now_ns;
    hub->transport.want_write(connection->socket);
    sweep_schedule(hub);
}

// The next frame will be about as long as the last. But that of a new view is begun at once, since
// until then the board must keep the view up to date for nobody.
static bool is_long(const Hub *hub, const Connection *connection, Due due) {
    return due == DUE_REST_OF_MESSAGE ||
           (due == DUE_FRAME && connection->frame_cost >= LONG_MESSAGE_COST &&
            !feed_can_show_watched(&connection->feed, &hub->mirror));
}

void output_wake(Hub *hub, Connection *connection) {
    if (!connection->socket)
        return;
    intake_apply_backpressure(hub, connection);
    if (connection->write_asked_ns)
        return;
    Due due = find_due(hub, connection);
    if (!may_go(hub, connection, due))
        return;
    if (is_long(hub, connection, due))
        rota_join_line(&hub->rota, connection);
    else
        output_ask_to_write(hub, connection);
}

// Sending

static Output close_output(const Connection *connection, char *bytes) {
    size_t length = strlen(connection->close_reason);
    memcpy(bytes, connection->close_reason, length);
    return (Output){.kind = OUTPUT_CLOSE, .length = length, .close_code = connection->close_code};
}

// It is paid for with the frame that shows it, which therefore need not wait.
static void begin_watch(Hub *hub, Connection *connection) {
    const Pan *pan = feed_begin_watch(&connection->feed, hub->now_ns);
    commands_watch(hub, connection, pan);
    connection_recount_view(hub, connection);
    connection->watch_cost += (size_t)view_zone_count(pan->view) * COST_PER_WATCHED_ZONE;
}

static void begin_message(Hub *hub, Connection *connection, Due due) {
    connection->sending = hub->spare_message;
    hub->spare_message = (Message){0};
    connection->sending_frame = due == DUE_FRAME;
    FeedSource source = feed_source(hub);
    if (due == DUE_FRAME)
        hub->counters.skipped_frames +=
            feed_build(&connection->feed, &source, &connection->sending, hub->now_ns);
    else
        message_add_shared(&connection->sending, outbox_take(&connection->outbox));
    if (connection->unshown_zones)
        connection_recount_view(hub, connection);
}

static void end_message(Hub *hub, Connection *connection) {
    message_clear(&connection->sending);
    message_free(&hub->spare_message);
    hub->spare_message = connection->sending;
    connection->sending = (Message){0};
}

// In a crowd it is chance who is first to need a chunk, so a small view's encoding is everyone's
// cost. A large view is too likely to be alone in needing it.
static void pay_for_frame(Hub *hub, Connection *connection, Fragment fragment) {
    size_t encoding = (size_t)fragment.encoded * COST_PER_ENCODED_CHUNK;
    size_t own = fragment.length + connection->watch_cost;
    if (connection->sending.count > SMALL_VIEW_CHUNKS)
        own += encoding;
    else
        bandwidth_charge_all(&hub->bandwidth, (double)encoding);
    bandwidth_charge(&hub->bandwidth, &connection->share, (double)own, 1, hub->now_ns);
    connection->watch_cost = 0;
    connection->frame_cost = fragment.first ? own : connection->frame_cost + own;
    bandwidth_set_giving_way(&hub->bandwidth, &connection->share,
                             connection->frame_cost >= LONG_MESSAGE_COST);
    pacer_add_bytes(&connection->feed.pacer, fragment.length);
}

// A letter's beginning does not wait, so many of them could run up a debt that shut out frames.
static void pay_for_letter(Hub *hub, Connection *connection, Fragment fragment) {
    if (!bandwidth_holds_back(&hub->bandwidth, &connection->share))
        bandwidth_charge(&hub->bandwidth, &connection->share, (double)fragment.length, 1,
                         hub->now_ns);
    else
        bandwidth_charge_all(&hub->bandwidth, (double)fragment.length);
}

static Output fragment_output(Hub *hub, Connection *connection, Due due, char *bytes) {
    if (due != DUE_REST_OF_MESSAGE)
        begin_message(hub, connection, due);
    Fragment fragment = message_take_fragment(&connection->sending, bytes);
    if (connection->sending_frame)
        pay_for_frame(hub, connection, fragment);
    else
        pay_for_letter(hub, connection, fragment);
    if (fragment.last)
        end_message(hub, connection);
    else if (connection->sending_frame)
        rest_if_abandoned(hub, connection);
    recount_unsent(hub, connection);

    hub->counters.sent_bytes += (int64_t)fragment.length;
    hub->counters.sent_messages += fragment.last;
    return (Output){OUTPUT_FRAGMENT, fragment.length, fragment.first, fragment.last, 0};
}

Output hub_next_output(Hub *hub, Connection *connection, char *bytes) {
    hub_read_clock(hub);
    connection->write_asked_ns = 0;
    Due due = find_due(hub, connection);
    if (!may_go(hub, connection, due))
        return (Output){.kind = OUTPUT_NOTHING};
    if (due == DUE_CLOSE)
        return close_output(connection, bytes);

    Output output = {.kind = OUTPUT_NOTHING};
    if (due == DUE_WATCH)
        begin_watch(hub, connection);
    else
        output = fragment_output(hub, connection, due, bytes);
    keep_unsent_within_limit(hub);
    output_wake(hub, connection);
    return output;
}
