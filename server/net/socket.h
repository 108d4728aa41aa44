// The server's connected sockets, on which libwebsockets speaks TLS, HTTP and WebSocket.
//
// A socket speaks HTTP until it is upgraded. Handlers are called only from sockets_serve() and
// sockets_destroy(), and only those two free a socket.
#pragma once

#include "base/error.h"
#include "system/clock.h"

#include <stddef.h>

typedef struct Certificate Certificate;
typedef struct SocketSet SocketSet;
typedef struct Socket Socket;

// What a socket tells its owner. Those that return bool return false to close the socket.
typedef struct SocketHandler {
    // HTTP. The request's headers can be read during these three only.
    bool (*requested)(void *owner, const char *path);
    bool (*confirm_upgrade)(void *owner);
    void (*upgraded)(void *owner);

    // WebSocket.
    void (*received)(void *owner, const char *bytes, size_t length, bool last);
    void (*received_pong)(void *owner);

    // Both.
    bool (*writable)(void *owner);
    void (*timed_out)(void *owner);
    void (*closed)(void *owner); // the last call, however the socket ended
} SocketHandler;

// Without a certificate there is no TLS. Timeouts are checked once in each `sweep_interval_ns`.
// NULL on failure.
SocketSet *sockets_create(Certificate *certificate, Clock clock, int64_t sweep_interval_ns,
                          Error *error);
// Closes the sockets that are left.
void sockets_destroy(SocketSet *set);

// Call sockets_poll() when this descriptor is readable, and sockets_serve() after that or when the
// deadline has come.
int sockets_descriptor(const SocketSet *set);
int64_t sockets_deadline_ns(const SocketSet *set);
void sockets_poll(SocketSet *set);
void sockets_serve(SocketSet *set);

// Takes the descriptor over, even if it fails and returns NULL. Give the socket a handler at once.
Socket *socket_adopt(SocketSet *set, int descriptor);
void socket_set_handler(Socket *socket, const SocketHandler *handler, void *owner);
// Replaces the last timeout.
void socket_set_timeout(Socket *socket, int64_t timeout_ns);
// What has been read already, which is one TLS record at most, is still delivered.
void socket_pause_reading(Socket *socket, bool paused);
// Asks for one call of writable().
void socket_want_write(Socket *socket);
// Closes it soon, without a close frame.
void socket_drop(Socket *socket);

typedef enum Header {
    HEADER_GET_PATH, // these two come from the request line
    HEADER_HEAD_PATH,
    HEADER_ACCEPT_ENCODING,
    HEADER_AUTHORIZATION,
    HEADER_CONTENT_LENGTH,
    HEADER_HOST,
    HEADER_IF_NONE_MATCH,
    HEADER_ORIGIN,
    HEADER_TRANSFER_ENCODING,
    HEADER_UPGRADE,
    HEADER_X_FORWARDED_FOR,
    HEADER_X_FORWARDED_PREFIX,
    HEADER_X_FORWARDED_PROTO,
} Header;

bool socket_has_header(const Socket *socket, Header header);
// Copies a header, or "" if it is absent. False if it does not fit.
bool socket_read_header(const Socket *socket, Header header, char *text, size_t size);
// Copies one "name=value" of the query, decoded. False past the last, or if it does not fit.
bool socket_read_parameter(const Socket *socket, int index, char *text, size_t size);

// A handler may write once in a call. It puts up to FRAGMENT_BYTES into this buffer, which all the
// sockets share, and calls one of the functions below. False means that the socket must be closed.
char *socket_output(Socket *socket);
bool socket_write_http(Socket *socket, size_t length);
bool socket_write_text(Socket *socket, size_t length, bool first, bool last);
bool socket_write_ping(Socket *socket);
// The buffer holds the reason. It always returns false.
bool socket_write_close(Socket *socket, int code, size_t length);

// Whether the kernel has taken all that was written.
bool socket_is_flushed(const Socket *socket);
// Goes on to the next request, once the socket is flushed. False if there will be none.
bool socket_end_response(Socket *socket);
