// IP addresses and ranges of them, and the client addresses that proxies forward.
#include "net/ip.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    IPV4_OFFSET = 12,
    ADDRESS_BITS = 128,
};

static Address from_ipv4(const struct in_addr *ipv4) {
    Address address = {.bytes = {[10] = 0xff, [11] = 0xff}};
    memcpy(address.bytes + IPV4_OFFSET, ipv4, sizeof *ipv4);
    return address;
}

Address ip_from_socket_address(const struct sockaddr *address) {
    Address result = {0};
    if (address->sa_family == AF_INET)
        result = from_ipv4(&((const struct sockaddr_in *)address)->sin_addr);
    else if (address->sa_family == AF_INET6)
        memcpy(&result, &((const struct sockaddr_in6 *)address)->sin6_addr, sizeof result);
    return result;
}

bool ip_is_loopback(Address address) {
    static const IpRange loopback[] = {
        {{{[10] = 0xff, [11] = 0xff, [IPV4_OFFSET] = 127}}, 8 * IPV4_OFFSET + 8},
        {{{[15] = 1}}, ADDRESS_BITS},
    };
    return ip_in_ranges(address, loopback, 2);
}

// Returns how many bits the address was written with, or 0 if it is none.
static int parse_address(const char *text, size_t length, Address *address) {
    char copy[ADDRESS_TEXT_SIZE];
    struct in_addr ipv4;
    if (length >= sizeof copy)
        return 0;
    memcpy(copy, text, length);
    copy[length] = '\0';
    if (inet_pton(AF_INET, copy, &ipv4) == 1) {
        *address = from_ipv4(&ipv4);
        return 32;
    }
    return inet_pton(AF_INET6, copy, address->bytes) == 1 ? ADDRESS_BITS : 0;
}

bool ip_parse_range(const char *text, IpRange *range, Error *error) {
    size_t length = strcspn(text, "/");
    int bits = parse_address(text, length, &range->first);
    long prefix = bits;
    char *end = NULL;
    if (text[length] == '/')
        prefix =
            isdigit((unsigned char)text[length + 1]) ? strtol(text + length + 1, &end, 10) : -1;
    if (bits == 0 || prefix < 0 || prefix > bits || (end && *end))
        return error_set(error, ERROR_BAD_REQUEST,
                         "\"%s\" is not an address or a range, such as 127.0.0.1 or 10.0.0.0/8",
                         text);
    range->prefix_bits = ADDRESS_BITS - bits + (int)prefix;
    return true;
}

static bool in_range(Address address, const IpRange *range) {
    int whole = range->prefix_bits / 8;
    int rest = range->prefix_bits % 8;
    return memcmp(address.bytes, range->first.bytes, (size_t)whole) == 0 &&
           (rest == 0 || (address.bytes[whole] ^ range->first.bytes[whole]) >> (8 - rest) == 0);
}

bool ip_in_ranges(Address address, const IpRange *ranges, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (in_range(address, &ranges[i]))
            return true;
    return false;
}

// Some proxies add the port: "192.0.2.1:4711", "[2001:db8::1]:4711".
static bool parse_hop(const char *start, const char *end, Address *address) {
    while (start < end && isblank((unsigned char)*start))
        start++;
    while (start < end && isblank((unsigned char)end[-1]))
        end--;
    if (parse_address(start, (size_t)(end - start), address))
        return true;
    bool bracketed = start < end && *start == '[';
    start += bracketed;
    end = memchr(start, bracketed ? ']' : ':', (size_t)(end - start));
    return end && parse_address(start, (size_t)(end - start), address);
}

Address ip_follow_proxies(Address peer, const char *forwarded_for, const IpRange *proxies,
                          size_t count) {
    const char *end = forwarded_for + strlen(forwarded_for);
    while (end && ip_in_ranges(peer, proxies, count)) {
        const char *comma = memrchr(forwarded_for, ',', (size_t)(end - forwarded_for));
        Address hop;
        if (!parse_hop(comma ? comma + 1 : forwarded_for, end, &hop))
            break;
        peer = hop;
        end = comma;
    }
    return peer;
}
