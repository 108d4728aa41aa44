// IP addresses and ranges of them, and the client addresses that proxies forward.
#pragma once

#include "base/error.h"
#include "protocol/records.h"

struct sockaddr;

typedef struct IpRange {
    Address first;
    int prefix_bits; // of all 128, for IPv4 too
} IpRange;

Address ip_from_socket_address(const struct sockaddr *address);
bool ip_is_loopback(Address address);

// Reads "10.0.0.1", "10.0.0.0/8", "::1" or "fd00::/8".
bool ip_parse_range(const char *text, IpRange *range, Error *error);
bool ip_in_ranges(Address address, const IpRange *ranges, size_t count);

// Walks X-Forwarded-For back from the peer for as long as each hop is a trusted proxy. The client
// may have forged the entries further left.
Address ip_follow_proxies(Address peer, const char *forwarded_for, const IpRange *proxies,
                          size_t count);
