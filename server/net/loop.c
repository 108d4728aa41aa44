// The network thread's loop.
//
// A turn of libwebsockets polls every socket, so it costs time in proportion to the clients however
// little happened. In a crowd the turns are therefore rare, and between them we hand the library
// just the sockets that have work: those with output, and those that epoll says have input. That is
// only a short cut. Whatever it misses, the next turn finds.
#include "net/private.h"

#include "base/memory.h"
#include "base/number.h"

#include <string.h>

// Between turns. Polling a socket takes about 400 ns.
#define RELAXED_GAP_PER_SOCKET_NS 50000
#define URGENT_GAP_PER_SOCKET_NS 4000
// A socket that had room, and has been sent less than this since, is written to without a poll.
#define UNPOLLED_BYTES (KERNEL_UNSENT_BYTES / 2)
// About the size of the library's state for a socket. A wrong guess costs only speed.
#define WSI_BYTES 768
// The library takes one step at a turn, and a TLS handshake or a close has several.
#define URGENT_TURNS 3

void loop_hurry(Net *net) {
    net->urgent_turns = URGENT_TURNS;
}

void loop_serve_soon(Socket *socket, short events) {
    if (!socket->ready_events) {
        TAILQ_INSERT_TAIL(&socket->net->ready, socket, ready_link);
        socket->net->ready_count++;
    }
    socket->ready_events = (short)(socket->ready_events | events);
}

void loop_ask_to_write(Socket *socket) {
    loop_serve_soon(socket, POLLOUT);
}

static short take_ready_events(Socket *socket) {
    short events = socket->ready_events;
    if (events) {
        TAILQ_REMOVE(&socket->net->ready, socket, ready_link);
        socket->net->ready_count--;
    }
    socket->ready_events = 0;
    return events;
}

void loop_forget(Socket *socket) {
    take_ready_events(socket);
    if (socket->net->serving == socket)
        socket->net->serving = NULL;
}

static void take_stirring(const Stirring *stirring) {
    Socket *socket = stirring->owner;
    if (stirring->has_room && socket->awaits_room) {
        socket->awaits_room = false;
        socket->unpolled_bytes = 0;
        loop_serve_soon(socket, POLLOUT);
    }
    if (stirring->has_input && !socket->connection)
        loop_hurry(socket->net); // only the library knows when HTTP may be read
    else if (stirring->has_input && !socket->paused)
        loop_serve_soon(socket, POLLIN);
}

static bool has_room(Socket *socket) {
    if (socket->unpolled_bytes >= UNPOLLED_BYTES) {
        socket->awaits_room = lws_send_pipe_choked(socket->wsi);
        socket->unpolled_bytes = socket->awaits_room ? socket->unpolled_bytes : 0;
    }
    return !socket->awaits_room;
}

static void serve(Net *net, Socket *socket) {
    short events = take_ready_events(socket);
    if (events & POLLOUT && !has_room(socket)) {
        events &= ~POLLOUT;
        lws_callback_on_writable(socket->wsi);
    }
    if (!events)
        return;

    bool was_cut_short = lws_partial_buffered(socket->wsi);
    net->serving = socket;
    net->let_write = false;
    socket->read_bytes = 0;
    lws_service_fd(net->context, &(struct pollfd){lws_get_socket_fd(socket->wsi), events, events});
    if (!net->serving)
        return;
    if (events & POLLOUT && !net->let_write)
        lws_callback_on_writable(socket->wsi);
    if (lws_partial_buffered(socket->wsi))
        socket->awaits_room = true;
    else if (was_cut_short)
        loop_serve_soon(socket, POLLOUT); // the library used this chance for the last write's rest
    else if (!socket->connection || socket->closing || (events & POLLOUT && !net->let_write))
        loop_hurry(net); // it has business of its own, such as a close
}

// One that is ready again meanwhile goes behind the others, and behind the hub's work.
static void serve_ready(Net *net) {
    for (size_t left = net->ready_count; left > 0 && net->ready_count > 0; left--) {
        Socket *socket = TAILQ_FIRST(&net->ready);
        const Socket *next = TAILQ_NEXT(socket, ready_link);
        if (next)
            memory_prefetch(next->wsi, WSI_BYTES);
        serve(net, socket);
    }
}

static int64_t next_turn_ns(const Net *net) {
    bool urgent = net->urgent_turns > 0 || net->response_count > 0 || net->stopping;
    int64_t gap_ns = (int64_t)(net->websocket_count + net->http_count) *
                     (urgent ? URGENT_GAP_PER_SOCKET_NS : RELAXED_GAP_PER_SOCKET_NS);
    // The library neither reads nor ignores what a client sends during a response, and would spin.
    int64_t least_ms = net->response_count > 0 ? 1 : 0;
    return net->turned_ns + number_max(gap_ns / MILLISECOND_NS, least_ms) * MILLISECOND_NS;
}

// If it may wait, it does so until a socket or the waker has news.
static bool take_turn(Net *net, bool may_wait) {
    net->urgent_turns -= net->urgent_turns > 0;
    bool ok = lws_service(net->context, may_wait ? 0 : -1) >= 0;
    net->turned_ns = net_now_ns(net);
    if (lws_service_adjust_timeout(net->context, 1, 0) == 0)
        loop_hurry(net); // it has kept some input back
    return ok;
}

// Waits for something to do, until `limit_ns` at the latest, and does it.
static bool run_round(Net *net, int64_t limit_ns) {
    int64_t due_ns = number_min(number_min(hub_deadline_ns(net->hub), net->sweep_at_ns), limit_ns);
    int64_t now_ns = net_now_ns(net);
    bool is_idle = net->ready_count == 0 && due_ns > now_ns;
    if (is_idle)
        waker_set_alarm(&net->waker, due_ns);
    int64_t until_turn_ns = number_max(next_turn_ns(net) - now_ns, 0);
    if (until_turn_ns == 0 && !take_turn(net, is_idle))
        return false;

    News news;
    waker_take_news(&net->waker, is_idle ? until_turn_ns : 0, &news);
    for (int i = 0; i < news.stirring_count; i++)
        take_stirring(&news.stirrings[i]);
    if (news.knocked)
        sockets_accept(net);
    if (news.notified || net_now_ns(net) >= hub_deadline_ns(net->hub))
        hub_work(net->hub);
    if (net_now_ns(net) >= net->sweep_at_ns)
        sockets_sweep(net);
    serve_ready(net);

    if (news.signal && !net->stopping) {
        log_write(&net->config.log, LOG_LEVEL_INFO, "stopping: %s", strsignal(news.signal));
        net->stopping = true;
    }
    return true;
}

static void close_connections(Net *net) {
    net->stopping = true;
    sockets_set_accepting(net, false);
    hub_shut_down(net->hub);
    int64_t end_ns = net_now_ns(net) + GOODBYE_NS;
    while (net->websocket_count > 0 && net_now_ns(net) < end_ns)
        if (!run_round(net, end_ns))
            break;
    // This drops the rest, while the hub is still there to hear of it.
    lws_context_destroy(net->context);
    net->context = NULL;
}

bool net_run(Net *net, Hub *hub, Error *error) {
    net->hub = hub;
    sockets_set_accepting(net, true);
    bool ok = true;
    while (ok && !net->stopping)
        ok = run_round(net, NEVER_NS);
    close_connections(net);
    return ok || error_set(error, ERROR_STORAGE, "libwebsockets gave up serving its sockets");
}
