// Packets: what a relay and its server send each other over the bus. Both ends are the same
// version, on 64-bit little-endian machines, so structs go as they are.
#pragma once

#include "link/bus.h"

#include <stdbool.h>

typedef enum PacketKind {
    PACKET_OPEN,   // a relay asks for a link, in place of any that it had
    PACKET_ACCEPT, // the server gives it a session, which no link has had
    PACKET_STREAM,
    PACKET_RESET, // the sender has no such session, or no longer
} PacketKind;

// The first three fields stay in every version.
typedef struct PacketHeader {
    char version[32];
    uint64_t from;
    uint64_t kind;
    uint64_t session;

    // Of PACKET_OPEN, and the PACKET_ACCEPT that answers it: how many links the relay has had.
    uint64_t attempt;

    // Of PACKET_STREAM. A new pass begins each time that the sender goes back to send again.
    uint64_t offset, pass;
    uint64_t received; // of the other's stream
    uint64_t gap_pass; // the other's pass in which the sender has missed something, or 0
} PacketHeader;

// Owns its buffer.
typedef struct Packet {
    PacketHeader header;
    const char *bytes;
    size_t length;
    Buffer whole;
} Packet;

// It fills in the version and the sender.
void packet_send(const Bus *bus, uint64_t to, PacketHeader header, const char *bytes,
                 size_t length);
// Frees what `packet` held, which starts as {0}, and reads the next. False if there is none.
bool packet_receive(const Bus *bus, Packet *packet);
// If not, only those three fields mean anything.
bool packet_is_our_version(const Packet *packet);
