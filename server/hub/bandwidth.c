// Sharing the bandwidth fairly.
#include "hub/bandwidth.h"

#include "base/duration.h"
#include "base/number.h"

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

void bandwidth_pay(Bandwidth *bandwidth, Share *share, double cost, int64_t now_ns) {
    bucket_charge(&bandwidth->bucket, bandwidth->rate, cost, now_ns);
    if (share->turn == TURN_FROM_SHARE)
        bucket_charge(&share->bucket, share_rate(bandwidth), cost, now_ns);
}

// A turn from its own share does not cost a client its place in line.
static void grant(Bandwidth *bandwidth, Share *share, Turn turn, int64_t now_ns) {
    share->turn = turn;
    bandwidth_pay(bandwidth, share, share->last_cost, now_ns);
}

static int64_t surplus_wait_ns(const Bandwidth *bandwidth, int64_t now_ns) {
    return bucket_wait_ns(&bandwidth->bucket, bandwidth->rate, 0, now_ns);
}

bool bandwidth_ask(Bandwidth *bandwidth, Share *share, int64_t now_ns) {
    if (share->turn != TURN_NONE)
        return true;
    if (bucket_wait_ns(&share->bucket, share_rate(bandwidth), 0, now_ns) == 0) {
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

void bandwidth_charge(Bandwidth *bandwidth, double cost, int64_t now_ns) {
    if (surplus_wait_ns(bandwidth, now_ns) < LONGEST_DEBT_NS)
        bucket_charge(&bandwidth->bucket, bandwidth->rate, cost, now_ns);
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
