// The least of a WebSocket client, on loopback.
#include "link.h"

#include <assert.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    OPCODE_TEXT = 1,
    OPCODE_CLOSE = 8,
    OPCODE_PING = 9,
    OPCODE_PONG = 10,
    FINAL_BIT = 0x80,
    MASK_BIT = 0x80,
    LENGTH_IN_2_BYTES = 126,
    LENGTH_IN_8_BYTES = 127,
    MAX_SENT_BYTES = 500,
    READ_BYTES = 128 * 1024,
};

static struct sockaddr_in loopback(int host, int port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons(port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK - 1 + (uint8_t)host)};
}

bool link_connect(Link *link, int source, int port) {
    *link = (Link){.socket = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0)};
    if (link->socket < 0)
        return false;
    int on = 1;
    setsockopt(link->socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(link->socket, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, &on, sizeof on);
    struct sockaddr_in from = loopback(source, 0), to = loopback(1, port);
    return bind(link->socket, (struct sockaddr *)&from, sizeof from) == 0 &&
           (connect(link->socket, (struct sockaddr *)&to, sizeof to) == 0 || errno == EINPROGRESS);
}

static bool send_whole(Link *link, const void *bytes, size_t length) {
    if (send(link->socket, bytes, length, MSG_NOSIGNAL) == (ssize_t)length)
        return true;
    shutdown(link->socket, SHUT_RDWR);
    return false;
}

bool link_request_upgrade(Link *link) {
    static const char request[] = "GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\n"
                                  "Connection: Upgrade\r\nUpgrade: websocket\r\n"
                                  "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
                                  "Sec-WebSocket-Version: 13\r\n\r\n";
    return send_whole(link, request, sizeof request - 1);
}

// The mask is all zeros, so the payload goes as it is.
static void send_frame(Link *link, int opcode, const void *payload, size_t length) {
    assert(length <= MAX_SENT_BYTES);
    uint8_t frame[8 + MAX_SENT_BYTES] = {FINAL_BIT | opcode, MASK_BIT | length};
    size_t header = 6;
    if (length >= LENGTH_IN_2_BYTES) {
        frame[1] = MASK_BIT | LENGTH_IN_2_BYTES;
        frame[2] = length >> 8;
        frame[3] = length;
        header += 2;
    }
    memcpy(frame + header, payload, length);
    send_whole(link, frame, header + length);
}

void link_send(Link *link, const char *format, ...) {
    char text[MAX_SENT_BYTES + 1];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    send_frame(link, OPCODE_TEXT, text, length);
}

// The size of the header of the frame that starts here, or 0 until the whole frame has come.
static size_t measure_frame(const uint8_t *bytes, size_t available, size_t *length) {
    if (available < 2)
        return 0;
    size_t header = bytes[1] == LENGTH_IN_8_BYTES ? 10 : bytes[1] == LENGTH_IN_2_BYTES ? 4 : 2;
    if (available < header)
        return 0;
    *length = header == 2 ? bytes[1] : 0;
    for (size_t i = 2; i < header; i++)
        *length = *length << 8 | bytes[i];
    return available - header >= *length ? header : 0;
}

// Nearly every message is one frame, and is handed over where it lies.
static void take_fragment(Link *link, char *payload, size_t length, bool final,
                          const LinkHandler *handler, void *context) {
    if (final && link->message.length == 0) {
        char next = payload[length];
        payload[length] = 0;
        handler->message(context, payload, length);
        payload[length] = next;
        return;
    }
    buffer_append(&link->message, payload, length);
    if (final) {
        handler->message(context, link->message.data, link->message.length);
        buffer_free(&link->message);
    }
}

// Returns how many of the bytes it used, or -1 at the link's end.
static ssize_t take_bytes(Link *link, char *bytes, size_t available, const LinkHandler *handler,
                          void *context) {
    size_t used = 0, header, length;
    if (!link->upgraded) {
        const char *end = memmem(bytes, available, "\r\n\r\n", 4);
        if (!end)
            return 0;
        if (strncmp(bytes, "HTTP/1.1 101", 12) != 0)
            return -1;
        used = end + 4 - bytes;
        link->upgraded = true;
        handler->opened(context);
    }
    while ((header = measure_frame((uint8_t *)bytes + used, available - used, &length))) {
        int first = (uint8_t)bytes[used], opcode = first & 15;
        char *payload = bytes + used + header;
        if (opcode == OPCODE_CLOSE)
            return -1;
        if (opcode == OPCODE_PING)
            send_frame(link, OPCODE_PONG, payload, length);
        else if (opcode <= OPCODE_TEXT)
            take_fragment(link, payload, length, first & FINAL_BIT, handler, context);
        used += header + length;
    }
    return (ssize_t)used;
}

bool link_read(Link *link, const LinkHandler *handler, void *context) {
    char fresh[READ_BYTES + 1], *bytes = fresh;
    ssize_t available = recv(link->socket, fresh, READ_BYTES, 0);
    if (available <= 0)
        return available < 0 && errno == EAGAIN;
    fresh[available] = 0;

    Buffer earlier = link->unread;
    link->unread = (Buffer){0};
    if (earlier.length) {
        buffer_append(&earlier, fresh, available);
        bytes = earlier.data;
        available = (ssize_t)earlier.length;
    }
    ssize_t used = take_bytes(link, bytes, available, handler, context);
    if (used >= 0 && used < available)
        buffer_append(&link->unread, bytes + used, available - used);
    buffer_free(&earlier);
    return used >= 0;
}

void link_close(Link *link, bool politely) {
    if (politely && link->upgraded)
        send_frame(link, OPCODE_CLOSE, "\x03\xe8", 2); // 1000
    else
        setsockopt(link->socket, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
                   sizeof(struct linger));
    close(link->socket);
    buffer_free(&link->unread);
    buffer_free(&link->message);
    *link = (Link){.socket = -1};
}
