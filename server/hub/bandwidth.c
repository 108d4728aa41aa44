// Sharing the bandwidth fairly.
#include "hub/bandwidth.h"

#include "base/number.h"
#include "system/limits.h"

// The surplus comes in small bursts, so that light clients never find much work ahead of them.
#define SURPLUS_BURST_SECONDS 0.005
#define SHARE_BURST_SECONDS 0.25
#define LONGEST_DEBT_NS SECOND_NS

void bandwidth_init(Bandwidth *bandwidth, size_t bytes_per_second) {
    double rate = (double)bytes_per_second;
    *bandwidth = (Bandwidth){.rate = {rate, rate * SURPLUS_BURST_SECONDS}};
    TAILQ_INIT(&bandwidth->waiting);
}

static Rate share_rate(const Bandwidth *bandwidth) {
    double rate = bandwidth->rate.per_second / (double)bandwidth->client_count;
    return (Rate){rate, rate * SHARE_BURST_SECONDS};
}

static void leave_line(Bandwidth *bandwidth, Share *share) {
    if (share->waiting)
        TAILQ_REMOVE(&bandwidth->waiting, share, link);
    share->waiting = false;
}

void bandwidth_join(Bandwidth *bandwidth, Share *share, void *owner) {
    *share = (Share){.owner = owner};
    bandwidth->client_count++;
}

void bandwidth_leave(Bandwidth *bandwidth, Share *share) {
    leave_line(bandwidth, share);
    bandwidth->client_count--;
}

static void add_traffic(Traffic *traffic, Rate rate, double cost, int messages, int64_t now_ns) {
    bucket_charge(&traffic->bytes, rate, cost, now_ns);
    bucket_charge(&traffic->messages, rate, messages * BYTES_PER_MESSAGE, now_ns);
}

static int64_t wait_ns(const Traffic *traffic, Rate rate, int64_t now_ns) {
    return number_max(bucket_wait_ns(&traffic->bytes, rate, 0, now_ns),
                      bucket_wait_ns(&traffic->messages, rate, 0, now_ns));
}

static void pay(Bandwidth *bandwidth, Share *share, double cost, int messages, int64_t now_ns) {
    add_traffic(&bandwidth->traffic, bandwidth->rate, cost, messages, now_ns);
    if (share->turn == TURN_FROM_SHARE)
        add_traffic(&share->traffic, share_rate(bandwidth), cost, messages, now_ns);
}

void bandwidth_pay(Bandwidth *bandwidth, Share *share, double cost, int64_t now_ns) {
    pay(bandwidth, share, cost, 0, now_ns);
}

// A turn from its own share does not cost a client its place in line.
static void grant(Bandwidth *bandwidth, Share *share, Turn turn, int64_t now_ns) {
    share->turn = turn;
    pay(bandwidth, share, share->last_cost, 1, now_ns);
}

static int64_t surplus_wait_ns(const Bandwidth *bandwidth, int64_t now_ns) {
    return wait_ns(&bandwidth->traffic, bandwidth->rate, now_ns);
}

bool bandwidth_ask(Bandwidth *bandwidth, Share *share, int64_t now_ns) {
    if (share->turn != TURN_NONE)
        return true;
    if (wait_ns(&share->traffic, share_rate(bandwidth), now_ns) == 0) {
        grant(bandwidth, share, TURN_FROM_SHARE, now_ns);
    } else if (TAILQ_EMPTY(&bandwidth->waiting) && surplus_wait_ns(bandwidth, now_ns) == 0) {
        grant(bandwidth, share, TURN_FROM_SURPLUS, now_ns);
    } else if (!share->waiting) {
        share->waiting = true;
        TAILQ_INSERT_TAIL(&bandwidth->waiting, share, link);
    }
    return share->turn != TURN_NONE;
}

void bandwidth_settle(Bandwidth *bandwidth, Share *share, double cost, int64_t now_ns) {
    bandwidth_pay(bandwidth, share, cost - share->last_cost, now_ns);
    share->last_cost = cost;
    share->turn = TURN_NONE;
}

void bandwidth_charge(Bandwidth *bandwidth, double cost, int messages, int64_t now_ns) {
    if (surplus_wait_ns(bandwidth, now_ns) < LONGEST_DEBT_NS)
        add_traffic(&bandwidth->traffic, bandwidth->rate, cost, messages, now_ns);
}

void *bandwidth_serve_next(Bandwidth *bandwidth, int64_t now_ns) {
    Share *share = TAILQ_FIRST(&bandwidth->waiting);
    if (!share || surplus_wait_ns(bandwidth, now_ns) > 0)
        return NULL;
    leave_line(bandwidth, share);
    if (share->turn == TURN_NONE)
        grant(bandwidth, share, TURN_FROM_SURPLUS, now_ns);
    return share->owner;
}

int64_t bandwidth_deadline_ns(const Bandwidth *bandwidth, int64_t now_ns) {
    if (TAILQ_EMPTY(&bandwidth->waiting))
        return NEVER_NS;
    return now_ns + surplus_wait_ns(bandwidth, now_ns);
}
