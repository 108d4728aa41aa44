// What is counted per address, or per /64 in IPv6. It outlasts the connections until the rates have
// recovered, so reconnecting gains nothing.
#pragma once

#include "base/bucket.h"
#include "base/map.h"
#include "protocol/records.h"

typedef struct AddressUse {
    size_t connection_count;
    size_t waiting_bytes; // of its requests that the board has yet to answer
    Bucket requests, bytes, chat, wrong_tokens;
} AddressUse;

typedef struct Addresses {
    Map by_group;
} Addresses;

void addresses_init(Addresses *addresses);
void addresses_free(Addresses *addresses);

// Valid while it has a connection, and otherwise until the next addresses_forget_idle().
AddressUse *addresses_use(Addresses *addresses, Address address);

// Returns whether any are left that have no connection.
bool addresses_forget_idle(Addresses *addresses, int64_t now_ns);

// One rate, as it holds for a client and, at a multiple, for the client's address.
typedef struct Allowance {
    const char *what; // is counted, in the plural
    Rate rate;
    Bucket *own;
    Bucket *of_address;
} Allowance;

// Takes `cost` from both buckets, or from neither with ERROR_RATE_LIMITED.
bool allowance_take(Allowance allowance, double cost, int64_t now_ns, Error *error);
