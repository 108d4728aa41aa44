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

bool packet_receive(const Bus *bus, Packet *packet) {
    do {
        buffer_free(&packet->whole);
        if (!bus->receive(bus->context, &packet->whole))
            return false;
    } while (packet->whole.length < sizeof packet->header);
    memcpy(&packet->header, packet->whole.data, sizeof packet->header);
    packet->header.version[sizeof packet->header.version - 1] = '\0';
    packet->bytes = packet->whole.data + sizeof packet->header;
    packet->length = packet->whole.length - sizeof packet->header;
    return true;
}

bool packet_is_our_version(const Packet *packet) {
    return strcmp(packet->header.version, LIFEBOARD_VERSION) == 0;
}
