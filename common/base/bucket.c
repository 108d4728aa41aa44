// A token bucket, kept as the time at which it will be full again.
#include "base/bucket.h"

#include "base/duration.h"
#include "base/number.h"

static int64_t refill_ns(Rate rate, double tokens) {
    const double longest_s = 1e6; // keeps any sum of these far from overflow
    double seconds = tokens / rate.per_second;
    return (int64_t)((seconds < longest_s ? seconds : longest_s) * SECOND_NS);
}

Rate rate_times(Rate rate, double factor) {
    return (Rate){rate.per_second * factor, rate.burst * factor};
}

int64_t bucket_wait_ns(const Bucket *bucket, Rate rate, double cost, int64_t now_ns) {
    if (rate.per_second == 0)
        return 0;
    int64_t spent_ns = number_max(bucket->full_at_ns - now_ns, 0);
    return number_max(spent_ns + refill_ns(rate, cost) - refill_ns(rate, rate.burst), 0);
}

void bucket_charge(Bucket *bucket, Rate rate, double cost, int64_t now_ns) {
    if (rate.per_second != 0)
        bucket->full_at_ns = number_max(bucket->full_at_ns, now_ns) + refill_ns(rate, cost);
}

bool bucket_take(Bucket *bucket, Rate rate, double cost, int64_t now_ns) {
    if (bucket_wait_ns(bucket, rate, cost, now_ns) > 0)
        return false;
    bucket_charge(bucket, rate, cost, now_ns);
    return true;
}

double bucket_level(const Bucket *bucket, Rate rate, int64_t now_ns) {
    double spent = (double)number_max(bucket->full_at_ns - now_ns, 0) / SECOND_NS * rate.per_second;
    return spent < rate.burst ? rate.burst - spent : 0;
}

bool bucket_is_full(const Bucket *bucket, int64_t now_ns) {
    return bucket->full_at_ns <= now_ns;
}
