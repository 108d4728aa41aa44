// What the files of the server's transport share.
//
// A socket lives from accept() until libwebsockets destroys its `wsi`. It is an HTTP socket until
// it has been upgraded. Nothing of ours frees one: it is marked to be dropped, and the library
// calls back, so a pointer to a socket stays good until the library is next entered.
#pragma once

#include "base/bucket.h"
#include "base/map.h"
#include "net/net.h"
#include "net/tls.h"
#include "net/waker.h"
#include "system/limits.h"

#include <libwebsockets.h>
#include <poll.h>
#include <sys/queue.h>

typedef struct Response Response;

typedef struct Socket {
    Net *net;
    struct lws *wsi;
    TAILQ_ENTRY(Socket) link;
    Address peer;
    int64_t due_ns; // when it times out or, once upgraded, when it is next pinged

    TAILQ_ENTRY(Socket) ready_link;
    bool is_ready, has_input, dropped;
    uint32_t watched;      // epoll's events
    bool awaits_room;      // until epoll says that it can be written to
    size_t unpolled_bytes; // written since it was last known to have room

    // As an HTTP socket.
    int64_t since_ns;   // its last request or response
    Response *response; // the one under way, or NULL

    // As a WebSocket.
    Connection *connection;
    int unanswered_pings;
    bool wants_write, wants_ping, paused, closing;
} Socket;

typedef TAILQ_HEAD(SocketList, Socket) SocketList;

struct Net {
    NetConfig config;
    Hub *hub;
    struct lws_context *context;
    struct lws_vhost *vhost;
    Waker waker;
    Certificate certificate;
    struct lws_protocols protocols[2];

    SocketList http_sockets; // longest idle first
    SocketList websockets;
    size_t http_count, websocket_count;
    Map http_per_address; // address group to size_t
    bool accepting, stopping;
    int64_t sweep_at_ns;

    SocketList ready;
    size_t ready_count;
    Socket *serving; // NULL once it has been freed

    size_t download_bytes; // held for responses
    int64_t http_dropped;  // by a limit or a timeout
    Bucket warnings;
    bool warned_of_proxy;

    unsigned char output[LWS_PRE + FRAGMENT_BYTES]; // shared by every write
};

static inline int64_t net_now_ns(const Net *net) {
    return clock_now_ns(&net->config.clock);
}

// net.c

// Logs what a stranger can cause, but not so often that they can flood the log.
#define net_warn(net, ...)                                                                         \
    (net_may_warn(net) ? log_write(&(net)->config.log, LOG_LEVEL_WARNING, __VA_ARGS__) : (void)0)
bool net_may_warn(Net *net);

// loop.c

void loop_serve_soon(Socket *socket);
void loop_begin_closing(Socket *socket);
// For a socket that is being freed.
void loop_forget(Socket *socket);

// sockets.c

void sockets_accept(Net *net);
void sockets_set_accepting(Net *net, bool accepting);
// Sends the pings and enforces the timeouts that are due.
void sockets_sweep(Net *net);
// Notes that an HTTP socket did something, and gives it so long for the next thing.
void socket_extend(Socket *socket, int64_t timeout_ns);
void socket_mark_upgraded(Socket *socket);
// From the callback that allows it, and from Net.output. False if the socket has failed.
bool socket_write(Socket *socket, size_t length, enum lws_write_protocol kind);
// Closes it soon, with no goodbye.
void socket_drop(Socket *socket);
// For when the library has destroyed it.
void socket_free(Socket *socket);

// websocket.c. Those that return bool return false to have the socket closed.

bool websocket_confirm(Socket *socket, char *offer);
bool websocket_open(Socket *socket);
void websocket_receive(Socket *socket, const char *bytes, size_t length);
bool websocket_write(Socket *socket);
void websocket_ping(Socket *socket);
void websocket_want_write(void *socket);
void websocket_pause_reading(void *socket, bool paused);
void websocket_hang_up(void *socket);

// routes.c

bool routes_answer(Socket *socket, const char *path);
void routes_exported(void *socket, Buffer *rle, const Error *error);
