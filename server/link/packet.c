// Sending and receiving packets.
#include "link/packet.h"

#include <stdio.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(size_t) == 8,
               "relays send structs as they are");

void packet_send(const Bus *bus, uint64_t to, PacketHeader header, const char *bytes,
                 size_t length) {
    snprintf(header.version, sizeof header.version, "%s", LIFEBOARD_VERSION);
    header.from = bus->address;
    Buffer packet = {0};
    char *start = buffer_extend(&packet, sizeof header + length);
    memcpy(start, &header, sizeof header);
    if (length)
        memcpy(start + sizeof header, bytes, length);
    bus->send(bus->context, to, packet);
}

// Another version's header may be shorter than ours.
static bool read_header(Packet *packet) {
    const Buffer *whole = &packet->whole;
    if (whole->length < offsetof(PacketHeader, session))
        return false;
    size_t size = whole->length < sizeof packet->header ? whole->length : sizeof packet->header;
    packet->header = (PacketHeader){0};
    memcpy(&packet->header, whole->data, size);
    packet->header.version[sizeof packet->header.version - 1] = '\0';
    packet->bytes = whole->data + size;
    packet->length = whole->length - size;
    return size == sizeof packet->header || !packet_is_our_version(packet);
}

bool packet_receive(const Bus *bus, Packet *packet) {
    do {
        buffer_free(&packet->whole);
        if (!bus->receive(bus->context, &packet->whole))
            return false;
    } while (!read_header(packet));
    return true;
}

bool packet_is_our_version(const Packet *packet) {
    return strcmp(packet->header.version, LIFEBOARD_VERSION) == 0;
}
