// Reassembling, limiting and parsing what comes in.
#include "gateway/receiver.h"

#include "base/memory.h"
#include "room/requests.h"
#include "system/limits.h"

#include <stdlib.h>

struct Receivers {
    Limiter *limiter;
    Clock clock;
    TAILQ_HEAD(, Receiver) timed; // those under a time limit, oldest first
    int64_t sweep_ns;
    size_t partial_bytes;
    Buffer whole; // the last message that came in one piece
};

struct Receiver {
    Receivers *all;
    Member *member;
    Bucket requests, bytes, refusals;

    // It is timed while it has part of a message, and from connecting if it is shut out.
    Buffer partial;
    int64_t timed_since_ns; // or 0
    TAILQ_ENTRY(Receiver) link;
};

Receivers *receivers_create(Limiter *limiter, Clock clock) {
    Receivers *all = memory_alloc(sizeof *all);
    *all = (Receivers){.limiter = limiter, .clock = clock};
    TAILQ_INIT(&all->timed);
    return all;
}

void receivers_destroy(Receivers *all) {
    buffer_free(&all->whole);
    free(all);
}

// Time limits

static void start_timing(Receiver *receiver) {
    Receivers *all = receiver->all;
    if (receiver->timed_since_ns)
        return;
    receiver->timed_since_ns = clock_now_ns(&all->clock);
    if (TAILQ_EMPTY(&all->timed))
        all->sweep_ns = receiver->timed_since_ns + SWEEP_INTERVAL_NS;
    TAILQ_INSERT_TAIL(&all->timed, receiver, link);
}

// Also drops any part of a message.
static void stop_timing(Receiver *receiver) {
    if (!receiver->timed_since_ns)
        return;
    receiver->timed_since_ns = 0;
    TAILQ_REMOVE(&receiver->all->timed, receiver, link);
    receiver->all->partial_bytes -= receiver->partial.length;
    buffer_free(&receiver->partial);
}

static void check_time(Receiver *receiver, int64_t now_ns) {
    if (member_has_paused_reading(receiver->member))
        receiver->timed_since_ns = now_ns; // the pause is not the client's doing
    int64_t taken_ns = now_ns - receiver->timed_since_ns;
    int64_t earned_ns = (int64_t)(receiver->partial.length / SLOWEST_BYTES_PER_SECOND) * SECOND_NS;
    if (member_is_shut_out(receiver->member)) {
        if (taken_ns >= BANNED_GRACE_NS)
            member_close_as_banned(receiver->member);
    } else if (!receiver->partial.data) {
        stop_timing(receiver); // its ban has been lifted
    } else if (taken_ns > MESSAGE_GRACE_NS + earned_ns) {
        member_close(receiver->member, CLOSE_ABUSE, "a message took too long to arrive");
    }
    if (member_is_closing(receiver->member))
        stop_timing(receiver);
}

void receivers_work(Receivers *all) {
    int64_t now_ns = clock_now_ns(&all->clock);
    if (now_ns < receivers_deadline_ns(all))
        return;
    all->sweep_ns = now_ns + SWEEP_INTERVAL_NS;
    for (Receiver *each = TAILQ_FIRST(&all->timed), *next; each; each = next) {
        next = TAILQ_NEXT(each, link);
        check_time(each, now_ns);
    }
}

int64_t receivers_deadline_ns(const Receivers *all) {
    return TAILQ_EMPTY(&all->timed) ? NEVER_NS : all->sweep_ns;
}

Receiver *receiver_create(Receivers *all, Member *member) {
    Receiver *receiver = memory_alloc(sizeof *receiver);
    *receiver = (Receiver){.all = all, .member = member};
    if (member_is_shut_out(member))
        start_timing(receiver);
    return receiver;
}

void receiver_destroy(Receiver *receiver) {
    stop_timing(receiver);
    free(receiver);
}

// Rates

static bool take_rate(Receiver *receiver, Meter meter, Bucket *own, double cost, Error *error) {
    return member_role(receiver->member) == ROLE_ADMIN || cost == 0 ||
           limiter_take(receiver->all->limiter, meter,
                        (Payer){member_address(receiver->member), own}, cost, error);
}

static void refuse_for_rate(Receiver *receiver, const char *id, size_t length, const Error *error) {
    member_refuse(receiver->member, id, error);
    double weight = 1 + (double)length / BYTES_PER_REFUSAL;
    if (!bucket_take(&receiver->refusals, REFUSAL_RATE, weight,
                     clock_now_ns(&receiver->all->clock)))
        member_close(receiver->member, CLOSE_ABUSE, error->message);
}

// Messages

static void take_message(Receiver *receiver, const Buffer *text) {
    Member *member = receiver->member;
    Error over_rate;
    if (!take_rate(receiver, METER_BYTES, &receiver->bytes, (double)text->length, &over_rate) &&
        text->length > ALWAYS_PARSED_BYTES) {
        refuse_for_rate(receiver, NULL, text->length, &over_rate);
        return;
    }

    Request request;
    Error error;
    bool is_parsed = request_parse(text->data, text->length, member_role(member),
                                   member_is_moderator(member), &request, &error);
    double cost = is_parsed ? requests_cost(member, &request) : 1;
    if (!take_rate(receiver, METER_REQUESTS, &receiver->requests, cost, &over_rate) &&
        !(is_parsed && requests_is_urgent(member, &request)))
        refuse_for_rate(receiver, request.id, text->length, &over_rate);
    else if (is_parsed)
        requests_take(member, &request);
    else
        member_refuse(receiver->member, request.id, &error);
    request_free(&request);
}

// Closing whoever came last would let a few hoarders shut out everyone else's large messages.
static Receiver *oldest_hoarder(Receivers *all, Receiver *otherwise) {
    for (Receiver *each = TAILQ_FIRST(&all->timed); each; each = TAILQ_NEXT(each, link))
        if (each->partial.length && member_role(each->member) != ROLE_ADMIN)
            return each;
    return otherwise;
}

static void close_as_too_large(Receiver *receiver, const char *format, size_t limit) {
    char reason[CLOSE_REASON_SIZE];
    snprintf(reason, sizeof reason, "%s %zu bytes (%zu MiB)", format, limit, limit / MIB);
    member_close(receiver->member, CLOSE_TOO_LARGE, reason);
    stop_timing(receiver);
}

static void keep_piece(Receiver *receiver, const char *bytes, size_t length) {
    Receivers *all = receiver->all;
    start_timing(receiver);
    buffer_append(&receiver->partial, bytes, length);
    all->partial_bytes += length;
    while (all->partial_bytes > MAX_REASSEMBLY_BYTES)
        close_as_too_large(oldest_hoarder(all, receiver),
                           "all unfinished messages together may have at most",
                           MAX_REASSEMBLY_BYTES);
}

void receiver_take(Receiver *receiver, Piece piece) {
    Receivers *all = receiver->all;
    if (member_is_closing(receiver->member))
        return;
    bool is_admin = member_role(receiver->member) == ROLE_ADMIN;
    size_t limit = is_admin ? MAX_ADMIN_MESSAGE_BYTES : MAX_MESSAGE_BYTES;
    if (receiver->partial.length + piece.length > limit) {
        close_as_too_large(receiver, "a message may have at most", limit);
        return;
    }

    Buffer *text = &receiver->partial;
    if (piece.last && !text->data) {
        text = &all->whole;
        buffer_truncate(text, 0);
        buffer_append(text, piece.bytes, piece.length);
    } else {
        keep_piece(receiver, piece.bytes, piece.length);
    }
    if (!piece.last || member_is_closing(receiver->member))
        return;
    take_message(receiver, text);
    stop_timing(receiver);
    if (member_is_shut_out(receiver->member))
        member_close_as_banned(receiver->member);
    member_update(receiver->member);
}
