// A token bucket, for rate limits.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A `per_second` of 0 means no limit.
typedef struct Rate {
    double per_second;
    double burst;
} Rate;

// Starts as {0}, which is full.
typedef struct Bucket {
    int64_t full_at_ns;
} Bucket;

Rate rate_times(Rate rate, double factor);

// How long until the bucket holds `cost`; 0 if it does now.
int64_t bucket_wait_ns(const Bucket *bucket, Rate rate, double cost, int64_t now_ns);

// Takes `cost` out, into debt if need be: for work whose price is known only afterwards.
void bucket_charge(Bucket *bucket, Rate rate, double cost, int64_t now_ns);

// Takes `cost` out if the bucket holds it.
bool bucket_take(Bucket *bucket, Rate rate, double cost, int64_t now_ns);

// What it holds now; 0 if it is in debt.
double bucket_level(const Bucket *bucket, Rate rate, int64_t now_ns);

// A full bucket can be forgotten.
bool bucket_is_full(const Bucket *bucket, int64_t now_ns);
