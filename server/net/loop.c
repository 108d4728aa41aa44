// The network thread's loop.
//
// We poll with epoll and pass libwebsockets only the ready sockets. Its own loop is never run: it
// costs time in proportion to the clients, and it can spin for ever on a socket that is closing.
#include "net/private.h"

#include "base/number.h"

#include <string.h>
#include <sys/epoll.h>

// A socket that had room, and has been sent less than this since, is written to without a poll.
#define UNPOLLED_BYTES (KERNEL_UNSENT_BYTES / 2)
#define CLOSING_TIMEOUT_NS (5 * SECOND_NS)

void loop_serve_soon(Socket *socket) {
    if (!socket->is_ready) {
        TAILQ_INSERT_TAIL(&socket->net->ready, socket, ready_link);
        socket->net->ready_count++;
    }
    socket->is_ready = true;
}

static void leave_queue(Socket *socket) {
    if (socket->is_ready) {
        TAILQ_REMOVE(&socket->net->ready, socket, ready_link);
        socket->net->ready_count--;
    }
    socket->is_ready = false;
}

void loop_forget(Socket *socket) {
    leave_queue(socket);
    if (socket->net->serving == socket)
        socket->net->serving = NULL;
}

void loop_begin_closing(Socket *socket) {
    if (!socket->closing) {
        socket->closing = true;
        socket->due_ns = net_now_ns(socket->net) + CLOSING_TIMEOUT_NS;
        loop_serve_soon(socket);
    }
}

static bool wants_input(const Socket *socket) {
    if (socket->closing)
        return !socket->awaits_room;
    return socket->connection ? !socket->paused : !socket->response && !socket->awaits_room;
}

static void take_stirring(const Stirring *stirring) {
    Socket *socket = stirring->owner;
    if (stirring->has_room) {
        socket->awaits_room = false;
        socket->unpolled_bytes = 0;
    }
    socket->has_input |= stirring->has_input;
    socket->dropped |= stirring->has_failed && !wants_input(socket);
    loop_serve_soon(socket);
}

static bool has_room(Socket *socket) {
    if (!socket->awaits_room && socket->unpolled_bytes >= UNPOLLED_BYTES) {
        socket->awaits_room = lws_send_pipe_choked(socket->wsi);
        socket->unpolled_bytes = 0;
    }
    return !socket->awaits_room;
}

static int service(Socket *socket, short events) {
    struct pollfd polled = {lws_get_socket_fd(socket->wsi), events, events};
    return lws_service_fd(socket->net->context, &polled);
}

static void destroy(Socket *socket) {
    Net *net = socket->net;
    service(socket, LWS_POLLHUP);
    if (net->serving)
        lws_set_timeout(socket->wsi, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
}

// False if the socket has been freed.
static bool pass_event(Socket *socket, short event) {
    Net *net = socket->net;
    bool is_closing = service(socket, event) != 0;
    if (net->serving && is_closing) {
        if (lws_partial_buffered(socket->wsi))
            destroy(socket);
        else
            loop_begin_closing(socket);
    }
    return net->serving;
}

static void serve(Net *net, Socket *socket) {
    leave_queue(socket);
    net->serving = socket;
    if (socket->dropped) {
        destroy(socket);
        return;
    }
    bool writes = has_room(socket);
    bool reads = socket->has_input && wants_input(socket);
    bool was_cut_short = lws_partial_buffered(socket->wsi);
    socket->has_input &= !reads;
    if ((writes && !pass_event(socket, POLLOUT)) || (reads && !pass_event(socket, POLLIN)))
        return;

    SSL *tls = lws_get_ssl(socket->wsi);
    socket->awaits_room |= lws_partial_buffered(socket->wsi) || (tls && SSL_want_write(tls));
    socket->has_input |= tls && !socket->closing && SSL_pending(tls) > 0;
    bool has_output =
        was_cut_short || (!socket->closing && (socket->wants_write || socket->wants_ping));
    if (reads || (has_output && !socket->awaits_room) || (socket->has_input && wants_input(socket)))
        loop_serve_soon(socket);

    uint32_t events = (wants_input(socket) ? EPOLLIN : 0) | (socket->awaits_room ? EPOLLOUT : 0);
    if (events != socket->watched)
        waker_change_socket(&net->waker, lws_get_socket_fd(socket->wsi), events, socket);
    socket->watched = events;
}

// One that is ready again meanwhile goes behind the others, and behind the hub's work.
static void serve_ready(Net *net) {
    for (size_t left = net->ready_count; left > 0 && net->ready_count > 0; left--)
        serve(net, TAILQ_FIRST(&net->ready));
}

// Waits for something to do, until `limit_ns` at the latest, and does it.
static void run_round(Net *net, int64_t limit_ns) {
    int64_t due_ns = number_min(number_min(hub_deadline_ns(net->hub), net->sweep_at_ns), limit_ns);
    int64_t now_ns = net_now_ns(net);
    bool is_idle = net->ready_count == 0 && due_ns > now_ns;
    if (is_idle)
        waker_set_alarm(&net->waker, due_ns);

    News news;
    waker_take_news(&net->waker, is_idle, &news);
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
}

static void close_connections(Net *net) {
    net->stopping = true;
    sockets_set_accepting(net, false);
    hub_shut_down(net->hub);
    int64_t end_ns = net_now_ns(net) + GOODBYE_NS;
    while (net->websocket_count > 0 && net_now_ns(net) < end_ns)
        run_round(net, end_ns);
    // This drops the rest, while the hub is still there to hear of it.
    lws_context_destroy(net->context);
    net->context = NULL;
}

void net_run(Net *net, Hub *hub) {
    net->hub = hub;
    sockets_set_accepting(net, true);
    while (!net->stopping)
        run_round(net, NEVER_NS);
    close_connections(net);
}
