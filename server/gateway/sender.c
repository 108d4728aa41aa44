// Queueing, choosing and paying for each connection's output.
#include "gateway/sender.h"

#include "base/memory.h"
#include "gateway/bandwidth.h"
#include "gateway/outbox.h"
#include "system/limits.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct Senders {
    SendersConfig config;
    Bandwidth *bandwidth;
    TAILQ_HEAD(, Sender) list;
    Message *spare; // most leave in one fragment, so one message's memory serves them all
    size_t unsent_bytes;
    Bucket logged_closes;
    int64_t sweep_ns;
};

struct Sender {
    Senders *all;
    void *socket;
    Feed *feed; // NULL until its board is awake
    Standing standing;
    Outbox outbox;
    Message *sending; // or NULL
    bool is_sending_frame, has_paused_reading;
    CloseCode close_code;   // 0 while it is open
    int64_t write_asked_ns; // 0 unless the transport owes it a sender_next_output()
    size_t unsent_bytes;    // its part of the total
    size_t frame_cost;      // of the last, so far
    size_t watch_cost;      // yet to be charged
    Share share;

    TAILQ_ENTRY(Sender) link;
    int64_t hang_up_ns;
    char *close_reason;
    Address address;
    Audience *audience;
    size_t place; // in that
};

// NOLINTBEGIN(bugprone-macro-parentheses): `each` is the name being declared
#define FOR_EACH_SENDER(all, each)                                                                 \
    for (Sender *each = TAILQ_FIRST(&(all)->list); each; each = TAILQ_NEXT(each, link))
// NOLINTEND(bugprone-macro-parentheses)

static int64_t read_clock(const Senders *all) {
    return clock_now_ns(&all->config.clock);
}

static void schedule_sweep(Senders *all, int64_t now_ns) {
    all->sweep_ns = number_min(all->sweep_ns, now_ns + SWEEP_INTERVAL_NS);
}

// Choosing

typedef enum Due {
    DUE_NOTHING,
    DUE_CLOSE,
    DUE_TEXT,
    // These need bandwidth.
    DUE_WATCH,
    DUE_FRAME,
    DUE_REST_OF_MESSAGE,
} Due;

static Due find_due(Sender *sender, int64_t now_ns) {
    if (sender->sending)
        return DUE_REST_OF_MESSAGE;
    // This comes first, as it may free acks.
    FeedDue of_feed =
        sender->feed ? feed_due(sender->feed, !sender->has_paused_reading, now_ns) : FEED_NOTHING;
    if (outbox_has_text(&sender->outbox, sender->feed))
        return DUE_TEXT;
    if (sender->close_code)
        return DUE_CLOSE;
    if (of_feed == FEED_NOTHING)
        return DUE_NOTHING;
    return of_feed == FEED_WATCH ? DUE_WATCH : DUE_FRAME;
}

static bool may_go(Sender *sender, Due due, int64_t now_ns) {
    if (due < DUE_WATCH)
        return due != DUE_NOTHING;
    return bandwidth_ask(sender->all->bandwidth, &sender->share, now_ns);
}

static void apply_backpressure(Sender *sender) {
    bool pause =
        !sender->close_code && standing_pauses_reading(&sender->standing, sender->outbox.count,
                                                       sender->has_paused_reading);
    if (pause != sender->has_paused_reading)
        sender->all->config.transport.pause_reading(sender->socket, pause);
    sender->has_paused_reading = pause;
}

static void wake_at(Sender *sender, int64_t now_ns) {
    apply_backpressure(sender);
    if (sender->write_asked_ns || !may_go(sender, find_due(sender, now_ns), now_ns))
        return;
    sender->write_asked_ns = now_ns;
    sender->all->config.transport.want_write(sender->socket);
    schedule_sweep(sender->all, now_ns);
}

static void wake(void *connection) {
    Sender *sender = connection;
    wake_at(sender, read_clock(sender->all));
}

// Closing

static void recount_unsent(Sender *sender) {
    size_t bytes =
        sender->outbox.bytes + (sender->sending ? message_held_bytes(sender->sending) : 0);
    sender->all->unsent_bytes += bytes - sender->unsent_bytes;
    sender->unsent_bytes = bytes;
}

static void discard_output(Sender *sender) {
    outbox_clear(&sender->outbox);
    message_destroy(sender->sending);
    sender->sending = NULL;
    recount_unsent(sender);
}

// Anyone can have themselves closed again and again, which must not fill the disk.
static void log_close(const Sender *sender, int64_t now_ns) {
    if (!bucket_take(&sender->all->logged_closes, LOGGED_CLOSE_RATE, 1, now_ns))
        return;
    char address[ADDRESS_TEXT_SIZE];
    address_format(sender->address, address);
    log_write(&sender->all->config.log, LOG_LEVEL_INFO,
              "closing player %" PRId64 " at %s with %d: %s", sender->standing.player, address,
              sender->close_code, sender->close_reason);
}

static void sender_close(void *connection, CloseCode code, const char *reason) {
    Sender *sender = connection;
    if (code == CLOSE_TOO_SLOW) // also if it was closing already
        discard_output(sender);
    if (sender->close_code)
        return;
    int64_t now_ns = read_clock(sender->all);
    sender->close_code = code;
    sender->close_reason = memory_copy(reason, strnlen(reason, CLOSE_REASON_SIZE - 1));
    sender->hang_up_ns = now_ns + CLOSE_GRACE_NS;
    if (code != CLOSE_SHUTDOWN) {
        sender->all->config.counters->dropped_connections++;
        log_close(sender, now_ns);
    }
    if (sender->feed)
        feed_end(sender->feed);
    wake_at(sender, now_ns);
    schedule_sweep(sender->all, now_ns);
}

static void close_as_too_slow(Sender *sender) {
    sender_close(sender, CLOSE_TOO_SLOW, "you are not reading fast enough");
}

// An admin's export may be larger than the limit by itself, so admins are spared and not counted.
static void keep_unsent_within_limit(Senders *all) {
    while (all->unsent_bytes > MAX_UNSENT_BYTES) {
        Sender *slowest = NULL;
        size_t counted_bytes = 0;
        FOR_EACH_SENDER(all, each) {
            if (each->standing.is_admin)
                continue;
            counted_bytes += each->unsent_bytes;
            if (!slowest || each->unsent_bytes > slowest->unsent_bytes)
                slowest = each;
        }
        if (!slowest || counted_bytes <= MAX_UNSENT_BYTES)
            return;
        close_as_too_slow(slowest);
    }
}

// Queueing

static void note_queued(Sender *sender) {
    recount_unsent(sender);
    if (sender->outbox.count > MAX_UNSENT_MESSAGES)
        close_as_too_slow(sender);
    wake(sender);
}

static void send_text(void *connection, SharedText *text, int64_t frame) {
    Sender *sender = connection;
    if (sender->close_code)
        return;
    outbox_add(&sender->outbox, text,
               frame == ABSENT ? (FeedMark){0} : feed_mark(sender->feed, frame));
    note_queued(sender);
    keep_unsent_within_limit(sender->all);
}

static void send_status(void *connection, SharedText *text) {
    Sender *sender = connection;
    if (sender->close_code)
        return;
    outbox_add_status(&sender->outbox, text);
    note_queued(sender);
}

static void send_progress(void *connection, SharedText *text) {
    if (((Sender *)connection)->outbox.count < MAX_BACKLOG)
        send_text(connection, text, ABSENT);
}

static void refuse(void *connection, const char *id, const Error *error) {
    Sender *sender = connection;
    sender->all->config.counters->refusals[error->code]++;
    SharedText *text = shared_text_create(notice_error(id, error));
    send_text(sender, text, ABSENT);
    shared_text_release(text);
}

// The rest of its peer

static void enter(void *connection, Audience *audience, Watcher *watch, void *owner) {
    Sender *sender = connection;
    sender->audience = audience;
    sender->feed = feed_create(audience_views(audience), sender->address, watch, owner);
    sender->place = audience_add_feed(audience, sender->feed, (Notify){wake, sender});
}

static void leave(void *connection) {
    Sender *sender = connection;
    audience_remove_feed(sender->audience, sender->place);
    feed_destroy(sender->feed);
    sender->feed = NULL;
}

static void update(void *connection, Standing standing) {
    ((Sender *)connection)->standing = standing;
    wake(connection);
}

static bool is_closing(const void *connection) {
    return ((const Sender *)connection)->close_code;
}

static bool has_paused_reading(const void *connection) {
    return ((const Sender *)connection)->has_paused_reading;
}

static bool pan(void *connection, Pan asked, bool is_admin, Error *error) {
    return is_closing(connection) || feed_pan(((Sender *)connection)->feed, asked, is_admin, error);
}

static void note_watched(void *connection, View view, int64_t serial, int64_t from_frame) {
    (void)view;
    feed_note_watched(((Sender *)connection)->feed, serial, from_frame);
}

static bool awaits_report(const void *connection, int64_t frame) {
    return feed_awaits_report(((const Sender *)connection)->feed, frame);
}

static void note_drawn(void *connection, int64_t frame) {
    feed_note_drawn(((Sender *)connection)->feed, frame);
}

const Peer *sender_peer(void) {
    static const Peer peer = {
        enter,         leave,        update,        send_text,  send_status,
        send_progress, refuse,       sender_close,  is_closing, has_paused_reading,
        pan,           note_watched, awaits_report, note_drawn};
    return &peer;
}

// Sending

static void begin_message(Sender *sender, Due due, int64_t now_ns) {
    Senders *all = sender->all;
    sender->sending = all->spare ? all->spare : message_create();
    all->spare = NULL;
    sender->is_sending_frame = due != DUE_TEXT;
    if (sender->is_sending_frame)
        all->config.counters->skipped_frames += feed_build(sender->feed, sender->sending, now_ns);
    else
        message_add_shared(sender->sending, outbox_take(&sender->outbox));
}

static void end_message(Sender *sender) {
    message_clear(sender->sending);
    message_destroy(sender->all->spare);
    sender->all->spare = sender->sending;
    sender->sending = NULL;
}

// In a crowd it is chance who is first to need a chunk, so a small view's encoding is everyone's
// cost. A large view is too likely to be alone in needing it.
static void pay_for_frame(Sender *sender, Fragment fragment, int64_t now_ns) {
    Bandwidth *bandwidth = sender->all->bandwidth;
    size_t encoding = (size_t)fragment.encoded * COST_PER_ENCODED_CHUNK;
    size_t own = fragment.length + sender->watch_cost;
    if (message_segment_count(sender->sending) > SMALL_VIEW_CHUNKS)
        own += encoding;
    else
        bandwidth_charge_all(bandwidth, (double)encoding);
    bandwidth_charge(bandwidth, &sender->share, (double)own, now_ns);
    sender->watch_cost = 0;
    sender->frame_cost = fragment.first ? own : sender->frame_cost + own;
    bandwidth_set_giving_way(bandwidth, &sender->share, sender->frame_cost >= LONG_MESSAGE_COST);
    feed_note_fragment(sender->feed, fragment,
                       !fragment.last && bandwidth_holds_back(bandwidth, &sender->share));
}

// A text's beginning does not wait, so many of them could run up a debt that shut out frames.
static void pay_for_text(Sender *sender, Fragment fragment, int64_t now_ns) {
    Bandwidth *bandwidth = sender->all->bandwidth;
    if (bandwidth_holds_back(bandwidth, &sender->share))
        bandwidth_charge_all(bandwidth, (double)fragment.length);
    else
        bandwidth_charge(bandwidth, &sender->share, (double)fragment.length, now_ns);
}

static Output write_fragment(Sender *sender, Due due, char *bytes, int64_t now_ns) {
    if (!sender->sending)
        begin_message(sender, due, now_ns);
    Fragment fragment = message_take_fragment(sender->sending, bytes);
    if (sender->is_sending_frame)
        pay_for_frame(sender, fragment, now_ns);
    else
        pay_for_text(sender, fragment, now_ns);
    if (fragment.last)
        end_message(sender);
    recount_unsent(sender);

    Counters *counters = sender->all->config.counters;
    counters->sent_bytes += (int64_t)fragment.length;
    counters->sent_messages += fragment.last;
    return (Output){OUTPUT_FRAGMENT, fragment.length, fragment.first, fragment.last, 0};
}

Output sender_next_output(Sender *sender, char *bytes) {
    int64_t now_ns = read_clock(sender->all);
    Output output = {.kind = OUTPUT_NOTHING};
    sender->write_asked_ns = 0;
    Due due = find_due(sender, now_ns);
    if (!may_go(sender, due, now_ns))
        return output;
    if (due == DUE_CLOSE) {
        size_t length = strlen(sender->close_reason);
        memcpy(bytes, sender->close_reason, length);
        return (Output){.kind = OUTPUT_CLOSE, .length = length, .close_code = sender->close_code};
    }
    if (due == DUE_WATCH) // it is paid for with the frame that shows it, which need not wait
        sender->watch_cost +=
            (size_t)feed_begin_watch(sender->feed, now_ns) * COST_PER_WATCHED_ZONE;
    else
        output = write_fragment(sender, due, bytes, now_ns);
    keep_unsent_within_limit(sender->all);
    wake_at(sender, now_ns);
    return output;
}

// A sender's life

Sender *sender_create(Senders *all, void *socket, Address address) {
    Sender *sender = memory_alloc(sizeof *sender);
    *sender = (Sender){.all = all, .socket = socket, .address = address};
    outbox_init(&sender->outbox);
    bandwidth_join(all->bandwidth, &sender->share, sender);
    TAILQ_INSERT_TAIL(&all->list, sender, link);
    return sender;
}

size_t sender_destroy(Sender *sender) {
    Senders *all = sender->all;
    double owed = fmin(bandwidth_leave(all->bandwidth, &sender->share), FRAGMENT_BYTES);
    discard_output(sender);
    TAILQ_REMOVE(&all->list, sender, link);
    free(sender->close_reason);
    free(sender);
    return (size_t)owed;
}

// All of them

Senders *senders_create(const SendersConfig *config) {
    Senders *all = memory_alloc(sizeof *all);
    all->config = *config;
    all->bandwidth = bandwidth_create(config->max_bandwidth);
    TAILQ_INIT(&all->list);
    all->sweep_ns = NEVER_NS;
    return all;
}

void senders_destroy(Senders *all) {
    message_destroy(all->spare);
    bandwidth_destroy(all->bandwidth);
    free(all);
}

// Returns whether it is still under a time limit.
static bool check_time(Sender *sender, int64_t now_ns) {
    if (!sender->close_code && sender->write_asked_ns &&
        now_ns - sender->write_asked_ns > MAX_STALL_NS)
        sender_close(sender, CLOSE_TOO_SLOW, "you have read nothing for a minute");
    if (!sender->close_code)
        return sender->write_asked_ns;
    if (now_ns >= sender->hang_up_ns) {
        sender->hang_up_ns = NEVER_NS;
        sender->all->config.transport.hang_up(sender->socket);
    }
    return sender->hang_up_ns != NEVER_NS;
}

void senders_work(Senders *all) {
    int64_t now_ns = read_clock(all);
    bandwidth_wake_waiting(all->bandwidth, now_ns, wake);
    if (now_ns < all->sweep_ns)
        return;
    all->sweep_ns = NEVER_NS;
    FOR_EACH_SENDER(all, each)
    if (check_time(each, now_ns))
        schedule_sweep(all, now_ns);
}

int64_t senders_deadline_ns(const Senders *all) {
    return number_min(all->sweep_ns, bandwidth_deadline_ns(all->bandwidth));
}

void senders_close_all(Senders *all, CloseCode code, const char *reason) {
    FOR_EACH_SENDER(all, each)
    sender_close(each, code, reason);
}

size_t senders_unsent_bytes(const Senders *all) {
    return all->unsent_bytes;
}
