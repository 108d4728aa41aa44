// Roles, names and addresses as text.
#include "protocol/records.h"

#include <arpa/inet.h>
#include <string.h>

const char *const ROLE_NAMES[] = {"none", "viewer", "editor", "operator", "owner", "admin", NULL};

const char *role_name(Role role) {
    return ROLE_NAMES[role];
}

bool role_from_name(const char *name, Role *role) {
    for (Role each = ROLE_NONE; each < ROLE_COUNT; each++) {
        if (strcmp(name, ROLE_NAMES[each]) == 0) {
            *role = each;
            return true;
        }
    }
    return false;
}

bool board_name_is_valid(const char *name) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");
    return length >= 1 && length <= BOARD_NAME_MAX_CHARACTERS && !name[length];
}

Picture picture_copy(const Picture *picture) {
    Picture copy = *picture;
    copy.chunks = (Buffer){0};
    buffer_append(&copy.chunks, picture->chunks.data, picture->chunks.length);
    return copy;
}

static const uint8_t IPV4_PREFIX[12] = {[10] = 0xFF, [11] = 0xFF};

static bool is_ipv4(const Address *address) {
    return memcmp(address->bytes, IPV4_PREFIX, sizeof IPV4_PREFIX) == 0;
}

Address address_group(Address address) {
    if (!is_ipv4(&address))
        memset(address.bytes + 8, 0, 8);
    return address;
}

bool address_same_group(Address a, Address b) {
    a = address_group(a);
    b = address_group(b);
    return memcmp(&a, &b, sizeof a) == 0;
}

void address_format(Address address, char text[ADDRESS_TEXT_SIZE]) {
    if (is_ipv4(&address))
        inet_ntop(AF_INET, address.bytes + sizeof IPV4_PREFIX, text, ADDRESS_TEXT_SIZE);
    else
        inet_ntop(AF_INET6, address.bytes, text, ADDRESS_TEXT_SIZE);
}
