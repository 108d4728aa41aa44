// What is counted per address.
#include "hub/addresses.h"

#include "base/memory.h"
#include "system/limits.h"

#include <stdlib.h>

void addresses_init(Addresses *addresses) {
    addresses->by_group = map_make(sizeof(Address));
}

void addresses_free(Addresses *addresses) {
    map_free_with_values(&addresses->by_group);
}

AddressUse *addresses_use(Addresses *addresses, Address address) {
    Address group = address_group(address);
    AddressUse *use = map_get(&addresses->by_group, &group);
    if (!use) {
        use = memory_alloc(sizeof *use);
        map_put(&addresses->by_group, &group, use);
    }
    return use;
}

typedef struct IdleSweep {
    int64_t now_ns;
    bool any_left;
} IdleSweep;

static bool free_if_idle(void *value, void *context) {
    AddressUse *use = value;
    IdleSweep *sweep = context;
    if (use->connection_count > 0)
        return false;
    if (use->waiting_bytes == 0 && bucket_is_full(&use->requests, sweep->now_ns) &&
        bucket_is_full(&use->bytes, sweep->now_ns) && bucket_is_full(&use->chat, sweep->now_ns) &&
        bucket_is_full(&use->wrong_tokens, sweep->now_ns)) {
        free(use);
        return true;
    }
    sweep->any_left = true;
    return false;
}

bool addresses_forget_idle(Addresses *addresses, int64_t now_ns) {
    IdleSweep sweep = {.now_ns = now_ns};
    map_remove_if(&addresses->by_group, free_if_idle, &sweep);
    return sweep.any_left;
}

bool allowance_take(Allowance allowance, double cost, int64_t now_ns, Error *error) {
    Rate address_rate = rate_times(allowance.rate, ADDRESS_RATE_FACTOR);
    if (bucket_wait_ns(allowance.own, allowance.rate, cost, now_ns) > 0)
        return error_set(error, ERROR_RATE_LIMITED, "too many %s: the limit is %.10g a second",
                         allowance.what, allowance.rate.per_second);
    if (!bucket_take(allowance.of_address, address_rate, cost, now_ns))
        return error_set(error, ERROR_RATE_LIMITED,
                         "too many %s from your address: the limit is %.10g a second",
                         allowance.what, address_rate.per_second);
    bucket_charge(allowance.own, allowance.rate, cost, now_ns);
    return true;
}
