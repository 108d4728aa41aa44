// Records, and the resending beneath them. Offsets count bytes from the start of a stream.
#include "link/link.h"

#include "base/memory.h"
#include "base/number.h"
#include "system/limits.h"

#include <stdlib.h>
#include <string.h>

// Far below what NATS holds for a subscriber before it cuts that off.
#define WINDOW_BYTES (4 * MIB)
#define MAX_PAYLOAD_BYTES (256 * KIB)
// A receipt waits this long for something to ride with.
#define RECEIPT_DELAY_NS (20 * MILLISECOND_NS)
// An empty packet shows the other end whether it has missed the last.
#define PROBE_INTERVAL_NS (50 * MILLISECOND_NS)
#define HEARTBEAT_INTERVAL_NS (500 * MILLISECOND_NS)
#define LIVELY_NS (4 * HEARTBEAT_INTERVAL_NS)

typedef struct RecordHeader {
    uint32_t kind, length;
    int64_t id, number;
} RecordHeader;

// A part of a stream.
typedef struct Stream {
    Buffer bytes;
    uint64_t start; // the offset of the first of them
    uint64_t done;  // those before it are no longer needed
} Stream;

struct Link {
    const Bus *bus;
    Clock clock;
    uint64_t to, session;
    bool is_reset;

    Stream out;
    uint64_t sent, furthest_sent, pass;
    uint64_t last_record;
    int64_t sent_ns;

    Stream in;
    uint64_t reported, gap_pass;
    int64_t heard_ns, receipt_ns;
};

static uint64_t end_of(const Stream *stream) {
    return stream->start + stream->bytes.length;
}

static char *bytes_at(const Stream *stream, uint64_t offset) {
    return stream->bytes.data + (offset - stream->start);
}

// It moves no more bytes than it drops.
static void drop_done(Stream *stream) {
    size_t count = stream->done - stream->start;
    if (count < end_of(stream) - stream->done)
        return;
    buffer_drop_front(&stream->bytes, count);
    stream->start = stream->done;
    if (stream->bytes.length == 0 && stream->bytes.capacity > WINDOW_BYTES)
        buffer_free(&stream->bytes);
}

Link *link_create(const Bus *bus, Clock clock, uint64_t to, uint64_t session) {
    Link *link = memory_alloc(sizeof *link);
    *link = (Link){.bus = bus,
                   .clock = clock,
                   .to = to,
                   .session = session,
                   .pass = 1,
                   .heard_ns = clock_now_ns(&clock),
                   .receipt_ns = NEVER_NS};
    link->sent_ns = link->heard_ns;
    return link;
}

void link_destroy(Link *link) {
    if (!link)
        return;
    if (!link->is_reset)
        packet_send(link->bus, link->to,
                    (PacketHeader){.kind = PACKET_RESET, .session = link->session}, NULL, 0);
    buffer_free(&link->out.bytes);
    buffer_free(&link->in.bytes);
    free(link);
}

const char *link_failure(const Link *link) {
    if (link->is_reset)
        return "the other end has given it up";
    if (clock_now_ns(&link->clock) - link->heard_ns >= LINK_SILENCE_NS)
        return "it has gone silent";
    return end_of(&link->out) - link->out.done > MAX_LINK_BACKLOG_BYTES ? "it is too far behind"
                                                                        : NULL;
}

bool link_is_lively(const Link *link) {
    return clock_now_ns(&link->clock) - link->heard_ns < LIVELY_NS;
}

bool link_is_flushed(const Link *link) {
    return link->out.done == end_of(&link->out);
}

// Receiving

static void take_receipt(Link *link, const PacketHeader *header) {
    if (header->received > link->out.done && header->received <= link->furthest_sent)
        link->out.done = header->received;
    // Every packet after a gap reports it, and only the first report counts.
    bool goes_back = header->gap_pass == link->pass;
    link->pass += goes_back;
    if (goes_back || link->sent < link->out.done)
        link->sent = link->out.done;
    drop_done(&link->out);
}

static void take_bytes(Link *link, const Packet *packet) {
    const PacketHeader *header = &packet->header;
    uint64_t received = end_of(&link->in);
    if (header->offset > received) {
        link->gap_pass = header->pass;
        link->receipt_ns = AT_ONCE_NS;
        return;
    }
    size_t known = received - header->offset;
    if (known < packet->length) {
        drop_done(&link->in);
        buffer_append(&link->in.bytes, packet->bytes + known, packet->length - known);
        link->gap_pass = 0;
    }
    if (end_of(&link->in) - link->reported >= WINDOW_BYTES / 4)
        link->receipt_ns = AT_ONCE_NS;
    else if (packet->length)
        link->receipt_ns = number_min(link->receipt_ns, link->heard_ns + RECEIPT_DELAY_NS);
}

void link_take_packet(Link *link, const Packet *packet) {
    link->is_reset |= packet->header.kind == PACKET_RESET;
    if (packet->header.kind != PACKET_STREAM)
        return;
    link->heard_ns = clock_now_ns(&link->clock);
    take_receipt(link, &packet->header);
    take_bytes(link, packet);
}

// Sending

static size_t sendable_bytes(const Link *link) {
    return (size_t)number_min((int64_t)end_of(&link->out),
                              (int64_t)(link->out.done + WINDOW_BYTES)) -
           link->sent;
}

static void send_packet(Link *link, int64_t now_ns) {
    size_t room = link->bus->max_packet_bytes(link->bus->context) - sizeof(PacketHeader);
    size_t length = (size_t)number_min((int64_t)sendable_bytes(link),
                                       number_min((int64_t)room, MAX_PAYLOAD_BYTES));
    link->reported = end_of(&link->in);
    PacketHeader header = {.kind = PACKET_STREAM,
                           .session = link->session,
                           .offset = link->sent,
                           .pass = link->pass,
                           .received = link->reported,
                           .gap_pass = link->gap_pass};
    packet_send(link->bus, link->to, header, length ? bytes_at(&link->out, link->sent) : NULL,
                length);
    link->sent += length;
    link->furthest_sent = link->sent > link->furthest_sent ? link->sent : link->furthest_sent;
    link->sent_ns = now_ns;
    link->receipt_ns = NEVER_NS;
}

static int64_t next_packet_ns(const Link *link) {
    if (sendable_bytes(link) > 0)
        return AT_ONCE_NS;
    int64_t interval_ns = link_is_flushed(link) ? HEARTBEAT_INTERVAL_NS : PROBE_INTERVAL_NS;
    return number_min(link->receipt_ns, link->sent_ns + interval_ns);
}

void link_work(Link *link) {
    int64_t now_ns = clock_now_ns(&link->clock);
    while (next_packet_ns(link) <= now_ns)
        send_packet(link, now_ns);
}

int64_t link_deadline_ns(const Link *link) {
    return number_min(next_packet_ns(link), link->heard_ns + LINK_SILENCE_NS);
}

// Records

uint64_t link_put(Link *link, Record record) {
    link->last_record = end_of(&link->out);
    RecordHeader header = {record.kind, 0, record.id, record.number};
    buffer_append(&link->out.bytes, &header, sizeof header);
    link_extend(link, link->last_record, record.bytes, record.length);
    return link->last_record;
}

bool link_extend(Link *link, uint64_t mark, const void *bytes, size_t length) {
    if (mark != link->last_record || mark < link->furthest_sent)
        return false;
    if (length)
        buffer_append(&link->out.bytes, bytes, length);
    uint32_t total = (uint32_t)(end_of(&link->out) - mark - sizeof(RecordHeader));
    memcpy(bytes_at(&link->out, mark) + offsetof(RecordHeader, length), &total, sizeof total);
    return true;
}

bool link_next(Link *link, Record *record) {
    Stream *in = &link->in;
    RecordHeader header;
    size_t left = end_of(in) - in->done;
    if (left < sizeof header) {
        drop_done(in);
        return false;
    }
    const char *start = bytes_at(in, in->done);
    memcpy(&header, start, sizeof header);
    if (left - sizeof header < header.length)
        return false;
    *record = (Record){header.kind, header.id, header.number, start + sizeof header, header.length};
    in->done += sizeof header + header.length;
    return true;
}

bool record_take(Record *record, void *value, size_t size) {
    if (record->length < size)
        return false;
    memcpy(value, record->bytes, size);
    record->bytes += size;
    record->length -= size;
    return true;
}
