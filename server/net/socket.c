// The server's connected sockets. We poll with epoll, and pass libwebsockets only the ready ones.
//
// The library's own loop is never run. It costs time in proportion to the clients, and in 4.1.6 it
// spins for ever on a socket that closes with output buffered. So the library's timers never fire,
// and every timeout is ours. Its flow control is not used either: that spins inside a TLS record.
//
// The library does not say which events it wants. Whenever it may have something of its own to
// send, such as a pong or a close frame, we offer it one write.
#include "net/socket.h"

#include "base/memory.h"
#include "net/tls.h"
#include "system/limits.h"

#include <errno.h>
#include <libwebsockets.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/epoll.h>
#include <sys/queue.h>
#include <unistd.h>

// A socket that had room, and has been sent less than this since, is written to without a poll.
#define UNPOLLED_BYTES (KERNEL_UNSENT_BYTES / 2)
#define CLOSING_TIMEOUT_NS (5 * SECOND_NS)

enum {
    EVENTS_PER_POLL = 128,
    LIBRARY_STATE_BYTES = 1024, // about what it keeps for a socket
};

struct Socket {
    SocketSet *set;
    struct lws *wsi;
    const SocketHandler *handler;
    void *owner;
    TAILQ_ENTRY(Socket) ready_link;
    size_t unpolled_bytes; // written since it was last known to have room
    uint32_t events;       // that epoll watches for
    bool is_ready;         // it is in the set's queue
    bool has_input, awaits_room, wants_write, paused;
    bool is_websocket, closing, dropped;
    int64_t due_ns;
    LIST_ENTRY(Socket) link;
};

struct SocketSet {
    Clock clock;
    Certificate *certificate;
    struct lws_protocols protocols[2];
    struct lws_context *context;
    struct lws_vhost *vhost;
    int epoll;

    LIST_HEAD(, Socket) all;
    TAILQ_HEAD(, Socket) ready;
    size_t ready_count;
    Socket *serving; // NULL once it has been freed
    int64_t sweep_interval_ns, sweep_at_ns;

    unsigned char output[LWS_PRE + FRAGMENT_BYTES];
};

static void enqueue(Socket *socket) {
    if (socket->is_ready)
        return;
    socket->is_ready = true;
    TAILQ_INSERT_TAIL(&socket->set->ready, socket, ready_link);
    socket->set->ready_count++;
}

static void dequeue(Socket *socket) {
    if (!socket->is_ready)
        return;
    socket->is_ready = false;
    TAILQ_REMOVE(&socket->set->ready, socket, ready_link);
    socket->set->ready_count--;
}

static void begin_closing(Socket *socket) {
    if (socket->closing)
        return;
    socket_set_timeout(socket, CLOSING_TIMEOUT_NS);
    socket->closing = true;
    socket->wants_write = false;
    enqueue(socket);
}

// The library's callbacks.

static bool confirm_upgrade(Socket *socket, char *offer) {
    char name[sizeof "websocket" + 1];
    socket_read_header(socket, HEADER_UPGRADE, name, sizeof name);
    if (strcasecmp(name, "h2c") == 0) {
        offer[0] = '\0'; // the only way to have the library go on with HTTP/1.1
        return true;
    }
    // The library has already refused any other offer.
    return strcasecmp(name, "websocket") == 0 && socket->handler->confirm_upgrade(socket->owner);
}

static bool let_write(Socket *socket) {
    if (!socket->wants_write)
        return true;
    socket->wants_write = false;
    return socket->handler->writable(socket->owner);
}

static void release(Socket *socket) {
    socket->handler->closed(socket->owner);
    dequeue(socket);
    LIST_REMOVE(socket, link);
    if (socket->set->serving == socket)
        socket->set->serving = NULL;
    lws_set_opaque_user_data(socket->wsi, NULL);
    free(socket);
}

static int dispatch(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                    size_t length) {
    if (reason == LWS_CALLBACK_OPENSSL_LOAD_EXTRA_SERVER_VERIFY_CERTS) {
        const SocketSet *set = lws_context_user(lws_get_context(wsi));
        certificate_install(set->certificate, user);
    }
    Socket *socket = wsi ? lws_get_opaque_user_data(wsi) : NULL;
    if (!socket)
        return 0;

    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return socket->handler->requested(socket->owner, in) ? 0 : -1;
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return confirm_upgrade(socket, in) ? 0 : -1;
    case LWS_CALLBACK_ESTABLISHED:
        socket->is_websocket = true;
        socket->handler->upgraded(socket->owner);
        return 0;
    case LWS_CALLBACK_HTTP_WRITEABLE:
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return let_write(socket) ? 0 : -1;
    case LWS_CALLBACK_RECEIVE:
        socket->handler->received(socket->owner, in, length, lws_is_final_fragment(wsi));
        return 0;
    case LWS_CALLBACK_RECEIVE_PONG:
        socket->handler->received_pong(socket->owner);
        return 0;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        begin_closing(socket);
        return 0;
    case LWS_CALLBACK_WSI_DESTROY: // the only callback that always comes exactly once
        release(socket);
        return 0;
    default:
        return 0;
    }
}

// The set.

static bool start_library(SocketSet *set) {
    static const lws_retry_bo_t no_pings = {.secs_since_valid_hangup = 0};
    set->protocols[0] = (struct lws_protocols){
        .name = "lifeboard",
        .callback = dispatch,
        // Version 4.3.3 hangs up if a TLS record, of up to 16 KiB, takes ten reads.
        .rx_buffer_size = set->certificate ? 2 * SOCKET_READ_BYTES : SOCKET_READ_BYTES,
        .tx_packet_size = FRAGMENT_BYTES,
    };
    struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .user = set,
        .protocols = set->protocols,
        .port = CONTEXT_PORT_NO_LISTEN_SERVER, // listener.c says why
        .uid = -1,
        .gid = -1,
        .alpn = "http/1.1", // WebSockets over HTTP/2 would skip confirm_upgrade()
        .max_http_header_data = MAX_HEADER_BYTES,
        .retry_and_idle_policy = &no_pings,
    };
    if (set->certificate)
        info.options |=
            LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT | LWS_SERVER_OPTION_CREATE_VHOST_SSL_CTX;

    lws_set_log_level(0, NULL);
    set->context = lws_create_context(&info);
    set->vhost = set->context ? lws_create_vhost(set->context, &info) : NULL;
    // The library ends its start-up in its first turn, which we give it before it has any socket.
    return set->vhost && lws_service(set->context, -1) >= 0;
}

SocketSet *sockets_create(Certificate *certificate, Clock clock, int64_t sweep_interval_ns,
                          Error *error) {
    SocketSet *set = memory_alloc(sizeof *set);
    set->clock = clock;
    set->certificate = certificate;
    set->sweep_interval_ns = sweep_interval_ns;
    TAILQ_INIT(&set->ready);
    set->epoll = epoll_create1(EPOLL_CLOEXEC);
    if (set->epoll < 0)
        error_format(error, ERROR_STORAGE, "cannot wait for events: %s", strerror(errno));
    else if (!start_library(set))
        error_format(error, ERROR_STORAGE, "libwebsockets did not start");
    else
        return set;
    sockets_destroy(set);
    return NULL;
}

void sockets_destroy(SocketSet *set) {
    if (!set)
        return;
    if (set->context)
        lws_context_destroy(set->context);
    if (set->epoll >= 0)
        close(set->epoll);
    free(set);
}

int sockets_descriptor(const SocketSet *set) {
    return set->epoll;
}

int64_t sockets_deadline_ns(const SocketSet *set) {
    if (set->ready_count > 0)
        return 0;
    return LIST_EMPTY(&set->all) ? NEVER_NS : set->sweep_at_ns;
}

// Serving.

// Only an open WebSocket is read while its output is blocked. In other states the library might
// leave the input where it is, and epoll would report it without end.
static bool wants_input(const Socket *socket) {
    if (socket->closing)
        return !socket->awaits_room;
    return !socket->paused && (socket->is_websocket || !socket->awaits_room);
}

void sockets_poll(SocketSet *set) {
    struct epoll_event events[EVENTS_PER_POLL];
    int count = epoll_wait(set->epoll, events, EVENTS_PER_POLL, 0);
    for (int i = 0; i < count; i++) {
        Socket *socket = events[i].data.ptr;
        if (events[i].events & EPOLLOUT)
            socket->awaits_room = false;
        if (events[i].events & (EPOLLIN | EPOLLHUP | EPOLLERR))
            socket->has_input = true;
        if (events[i].events & (EPOLLHUP | EPOLLERR) && !wants_input(socket))
            socket->dropped = true;
        enqueue(socket);
    }
}

static void update_events(Socket *socket) {
    uint32_t events = (wants_input(socket) ? EPOLLIN : 0) | (socket->awaits_room ? EPOLLOUT : 0);
    if (events != socket->events)
        epoll_ctl(socket->set->epoll, EPOLL_CTL_MOD, lws_get_socket_fd(socket->wsi),
                  &(struct epoll_event){.events = events, .data.ptr = socket});
    socket->events = events;
}

static bool has_room(Socket *socket) {
    if (!socket->awaits_room && socket->unpolled_bytes >= UNPOLLED_BYTES) {
        socket->awaits_room = lws_send_pipe_choked(socket->wsi);
        socket->unpolled_bytes = 0;
    }
    return !socket->awaits_room;
}

// Returns whether the library has closed the socket, or begun to.
static bool call_library(Socket *socket, short event) {
    struct pollfd polled = {lws_get_socket_fd(socket->wsi), event, event};
    return lws_service_fd(socket->set->context, &polled) != 0;
}

// The hang-up makes the library give up its buffered output. Version 4.3 still keeps a socket that
// has buffered input.
static void close_now(Socket *socket) {
    const SocketSet *set = socket->set;
    call_library(socket, LWS_POLLHUP);
    if (set->serving)
        lws_set_timeout(socket->wsi, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
}

// False if the socket has been freed.
static bool pass_event(Socket *socket, short event) {
    const SocketSet *set = socket->set;
    if (call_library(socket, event) && set->serving) {
        if (socket_is_flushed(socket))
            begin_closing(socket);
        else
            close_now(socket);
    }
    return set->serving;
}

static void serve(Socket *socket) {
    dequeue(socket);
    // In a crowd the next one has long left the cache, and can come back during this one's write.
    const Socket *next = TAILQ_FIRST(&socket->set->ready);
    if (next)
        memory_prefetch(next->wsi, LIBRARY_STATE_BYTES);
    socket->set->serving = socket;
    if (socket->dropped) {
        close_now(socket);
        return;
    }
    bool flushes = !socket_is_flushed(socket);
    bool writes = has_room(socket);
    bool reads = socket->has_input && wants_input(socket);
    if (reads)
        socket->has_input = false;
    if ((writes && !pass_event(socket, POLLOUT)) || (reads && !pass_event(socket, POLLIN)))
        return;

    const SSL *tls = lws_get_ssl(socket->wsi);
    if (!socket_is_flushed(socket) || (tls && SSL_want_write(tls)))
        socket->awaits_room = true;
    if (tls && !socket->closing && SSL_pending(tls) > 0)
        socket->has_input = true;
    bool may_have_output = reads || flushes || socket->wants_write;
    if ((may_have_output && !socket->awaits_room) || (socket->has_input && wants_input(socket)))
        enqueue(socket);
    update_events(socket);
}

static void sweep(SocketSet *set, int64_t now_ns) {
    for (Socket *socket = LIST_FIRST(&set->all); socket; socket = LIST_NEXT(socket, link)) {
        if (now_ns < socket->due_ns)
            continue;
        if (socket->closing)
            socket_drop(socket);
        else
            socket->handler->timed_out(socket->owner);
    }
    set->sweep_at_ns = now_ns + set->sweep_interval_ns;
}

void sockets_serve(SocketSet *set) {
    int64_t now_ns = clock_now_ns(&set->clock);
    if (now_ns >= set->sweep_at_ns)
        sweep(set, now_ns);
    // A socket that becomes ready again waits for the next call, so that none can hold the thread.
    for (size_t left = set->ready_count; left > 0 && set->ready_count > 0; left--)
        serve(TAILQ_FIRST(&set->ready));
}

// One socket.

Socket *socket_adopt(SocketSet *set, int descriptor) {
    struct lws *wsi = lws_adopt_socket_vhost(set->vhost, descriptor);
    if (!wsi)
        return NULL;
    Socket *socket = memory_alloc(sizeof *socket);
    *socket = (Socket){.set = set, .wsi = wsi, .events = EPOLLIN, .due_ns = NEVER_NS};
    lws_set_opaque_user_data(wsi, socket);
    LIST_INSERT_HEAD(&set->all, socket, link);
    struct epoll_event event = {.events = socket->events, .data.ptr = socket};
    if (epoll_ctl(set->epoll, EPOLL_CTL_ADD, descriptor, &event) != 0)
        socket_drop(socket);
    return socket;
}

void socket_set_handler(Socket *socket, const SocketHandler *handler, void *owner) {
    socket->handler = handler;
    socket->owner = owner;
}

void socket_set_timeout(Socket *socket, int64_t timeout_ns) {
    if (!socket->closing)
        socket->due_ns = clock_now_ns(&socket->set->clock) + timeout_ns;
}

void socket_pause_reading(Socket *socket, bool paused) {
    socket->paused = paused;
    enqueue(socket);
}

void socket_want_write(Socket *socket) {
    // After a close frame nothing may be written, and a second close would cut the first one off.
    if (socket->closing)
        return;
    socket->wants_write = true;
    enqueue(socket);
}

void socket_drop(Socket *socket) {
    socket->dropped = true;
    enqueue(socket);
}

// The library has a token for most, and finds the others by name.
static const struct {
    enum lws_token_indexes token;
    const char *name;
} HEADERS[] = {
    [HEADER_GET_PATH] = {.token = WSI_TOKEN_GET_URI},
    [HEADER_HEAD_PATH] = {.token = WSI_TOKEN_HEAD_URI},
    [HEADER_ACCEPT_ENCODING] = {.token = WSI_TOKEN_HTTP_ACCEPT_ENCODING},
    [HEADER_AUTHORIZATION] = {.token = WSI_TOKEN_HTTP_AUTHORIZATION},
    [HEADER_CONTENT_LENGTH] = {.token = WSI_TOKEN_HTTP_CONTENT_LENGTH},
    [HEADER_HOST] = {.token = WSI_TOKEN_HOST},
    [HEADER_IF_NONE_MATCH] = {.token = WSI_TOKEN_HTTP_IF_NONE_MATCH},
    [HEADER_ORIGIN] = {.token = WSI_TOKEN_ORIGIN},
    [HEADER_TRANSFER_ENCODING] = {.token = WSI_TOKEN_HTTP_TRANSFER_ENCODING},
    [HEADER_UPGRADE] = {.token = WSI_TOKEN_UPGRADE},
    [HEADER_X_FORWARDED_FOR] = {.token = WSI_TOKEN_X_FORWARDED_FOR},
    [HEADER_X_FORWARDED_PREFIX] = {.name = "x-forwarded-prefix:"},
    [HEADER_X_FORWARDED_PROTO] = {.name = "x-forwarded-proto:"},
};

bool socket_has_header(const Socket *socket, Header header) {
    const char *name = HEADERS[header].name;
    return (name ? lws_hdr_custom_length(socket->wsi, name, (int)strlen(name))
                 : lws_hdr_total_length(socket->wsi, HEADERS[header].token)) > 0;
}

bool socket_read_header(const Socket *socket, Header header, char *text, size_t size) {
    const char *name = HEADERS[header].name;
    int length = 0;
    if (socket_has_header(socket, header))
        length = name ? lws_hdr_custom_copy(socket->wsi, text, (int)size, name, (int)strlen(name))
                      : lws_hdr_copy(socket->wsi, text, (int)size, HEADERS[header].token);
    if (length <= 0)
        text[0] = '\0';
    return length >= 0;
}

bool socket_read_parameter(const Socket *socket, int index, char *text, size_t size) {
    return lws_hdr_copy_fragment(socket->wsi, text, (int)size, WSI_TOKEN_HTTP_URI_ARGS, index) >= 0;
}

char *socket_output(Socket *socket) {
    return (char *)socket->set->output + LWS_PRE;
}

static bool write_output(Socket *socket, size_t length, enum lws_write_protocol kind) {
    socket->unpolled_bytes += length;
    return lws_write(socket->wsi, socket->set->output + LWS_PRE, length, kind) >= 0;
}

bool socket_write_http(Socket *socket, size_t length) {
    return write_output(socket, length, LWS_WRITE_HTTP);
}

bool socket_write_text(Socket *socket, size_t length, bool first, bool last) {
    return write_output(socket, length, lws_write_ws_flags(LWS_WRITE_TEXT, first, last));
}

bool socket_write_ping(Socket *socket) {
    socket_output(socket)[0] = '?'; // the library does not report an empty pong
    return write_output(socket, 1, LWS_WRITE_PING);
}

bool socket_write_close(Socket *socket, int code, size_t length) {
    lws_close_reason(socket->wsi, (enum lws_close_status)code, socket->set->output + LWS_PRE,
                     length);
    return false;
}

bool socket_is_flushed(const Socket *socket) {
    return !lws_partial_buffered(socket->wsi);
}

bool socket_end_response(Socket *socket) {
    socket->has_input = true; // the library may hold the next request already
    return lws_http_transaction_completed(socket->wsi) == 0;
}
