// A link: a stream of records each way between a relay and its server. Each record arrives once and
// in order, or else the link is lost.
//
// The bus may drop any packet. So bytes are kept until the other end has them, and each packet says
// where it stands in the stream. An end that sees a gap reports it, and the other goes back.
#pragma once

#include "link/packet.h"
#include "system/clock.h"

typedef struct Link Link;

// The bus outlives it.
Link *link_create(const Bus *bus, Clock clock, uint64_t to, uint64_t session);
// Tells the other end. Takes NULL too.
void link_destroy(Link *link);

// Takes a packet of its session.
void link_take_packet(Link *link, const Packet *packet);
// Sends what is due. Any call to the link may bring the deadline forward.
void link_work(Link *link);
int64_t link_deadline_ns(const Link *link);

// Why it is of no more use, or NULL.
const char *link_failure(const Link *link);
// Whether the other end has been heard from of late.
bool link_is_lively(const Link *link);
// Whether the other end has all that was put.
bool link_is_flushed(const Link *link);

// What these mean is for the two ends to agree.
typedef struct Record {
    uint32_t kind;
    int64_t id, number;
    const char *bytes;
    size_t length;
} Record;

// Returns a mark for link_extend().
uint64_t link_put(Link *link, Record record);
// Adds to the bytes of the record with that mark, unless it is no longer the last, or has begun to
// leave. Neither can be so right after link_put().
bool link_extend(Link *link, uint64_t mark, const void *bytes, size_t length);

// The next that has come whole. Its bytes last until the next packet is taken.
bool link_next(Link *link, Record *record);
// Moves a value off the front of the record's bytes. False if they are too few.
bool record_take(Record *record, void *value, size_t size);
