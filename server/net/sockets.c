// The sockets' lives: accepting them, counting them against the limits, timing them out.
#include "net/private.h"

#include "base/memory.h"
#include "base/number.h"
#include "net/http.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

enum {
    ACCEPTS_PER_ROUND = 256,
    EVICTIONS_PER_ROUND = 32,
};

// An HTTP socket that has been idle for so long may have to make way.
#define EVICTABLE_NS (2 * SECOND_NS)

static void schedule_sweep(Net *net) {
    int64_t shortest_ns = number_min(net->config.http_timeout_ns, net->config.ping_interval_ns);
    if (net->sweep_at_ns == NEVER_NS)
        net->sweep_at_ns = net_now_ns(net) + number_min(shortest_ns / 4, SECOND_NS);
}

void sockets_set_accepting(Net *net, bool accepting) {
    accepting = accepting && !net->stopping;
    if (accepting == net->accepting)
        return;
    net->accepting = accepting;
    for (size_t i = 0; i < net->config.listener->count; i++)
        waker_watch_listener(&net->waker, net->config.listener->sockets[i], accepting);
}

// Returns how many HTTP sockets the address then has.
static size_t count_address(Net *net, Address peer, int change) {
    Address group = address_group(peer);
    size_t *count = map_get(&net->http_per_address, &group);
    if (!count) {
        count = memory_alloc(sizeof *count);
        map_put(&net->http_per_address, &group, count);
    }
    size_t result = *count += (size_t)change;
    if (result == 0)
        free(map_remove(&net->http_per_address, &group));
    return result;
}

static bool address_has_room(Net *net, Address peer) {
    const NetConfig *config = &net->config;
    if (config->max_per_address == 0 || ip_in_ranges(peer, config->proxies, config->proxy_count))
        return true;
    size_t count = count_address(net, peer, 0);
    return count < MIN_HTTP_SOCKETS_PER_ADDRESS ||
           count < config->max_per_address * HTTP_SOCKETS_PER_CLIENT;
}

static void adopt(Net *net, int descriptor, Address peer) {
    if (!address_has_room(net, peer)) {
        char text[ADDRESS_TEXT_SIZE];
        address_format(peer, text);
        net_warn(net, "%s has too many HTTP connections; if it is a proxy, use --trusted-proxy",
                 text);
        net->http_dropped++;
        close(descriptor);
        return;
    }
    // Left alone, the kernel takes megabytes for a stalled reader, all stale when they arrive.
    setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){KERNEL_UNSENT_BYTES},
               sizeof(int));
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    struct lws *wsi = lws_adopt_socket_vhost(net->vhost, descriptor);
    if (!wsi)
        return; // and the library has closed it

    Socket *socket = memory_alloc(sizeof *socket);
    *socket = (Socket){.net = net, .wsi = wsi, .peer = peer};
    lws_set_opaque_user_data(wsi, socket);
    TAILQ_INSERT_TAIL(&net->http_sockets, socket, link);
    net->http_count++;
    count_address(net, peer, +1);
    socket_extend(socket, net->config.http_timeout_ns);
    waker_watch_socket(&net->waker, descriptor, socket);
    socket->watched = EPOLLIN;
}

// So that those who hold sockets open cannot keep others out. A rush of honest clients loses none:
// they wait in the kernel's queue instead.
static void evict_idle(Net *net) {
    int64_t before_ns = net_now_ns(net) - EVICTABLE_NS;
    Socket *socket = TAILQ_FIRST(&net->http_sockets);
    for (int i = 0; i < EVICTIONS_PER_ROUND && socket && socket->since_ns < before_ns; i++) {
        net->http_dropped++;
        socket_drop(socket);
        socket = TAILQ_NEXT(socket, link);
    }
}

// False if no more can be taken for now.
static bool accept_from(Net *net, int listening) {
    const Capacity *capacity = &net->config.capacity;
    for (int i = 0; i < ACCEPTS_PER_ROUND; i++) {
        if (net->http_count >= capacity->http_sockets) {
            if (poll(&(struct pollfd){.fd = listening, .events = POLLIN}, 1, 0) <= 0)
                return true;
            evict_idle(net);
            return false;
        }
        struct sockaddr_storage peer;
        int descriptor =
            accept4(listening, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}, SOCK_CLOEXEC);
        if (descriptor >= 0) {
            adopt(net, descriptor, ip_from_socket_address((struct sockaddr *)&peer));
        } else if (errno == EAGAIN) {
            break;
        } else if (errno == EMFILE || errno == ENFILE || errno == ENOMEM || errno == ENOBUFS) {
            net_warn(net, "cannot accept a connection: %s", strerror(errno));
            return false;
        }
    }
    return true;
}

void sockets_accept(Net *net) {
    Error error;
    if (net->config.tls_cert && !certificate_refresh(&net->certificate, &error))
        net_warn(net, "keeping the old certificate: %s", error.message);
    for (size_t i = 0; net->accepting && i < net->config.listener->count; i++)
        sockets_set_accepting(net, accept_from(net, net->config.listener->sockets[i]));
    schedule_sweep(net);
}

void sockets_sweep(Net *net) {
    int64_t now_ns = net_now_ns(net);
    for (Socket *socket = TAILQ_FIRST(&net->http_sockets); socket;
         socket = TAILQ_NEXT(socket, link)) {
        if (now_ns >= socket->due_ns)
            socket_drop(socket);
    }
    for (Socket *socket = TAILQ_FIRST(&net->websockets); socket;
         socket = TAILQ_NEXT(socket, link)) {
        if (now_ns >= socket->due_ns)
            websocket_ping(socket);
    }
    sockets_set_accepting(net, true);
    net->sweep_at_ns = NEVER_NS;
    if (net->http_count + net->websocket_count > 0)
        schedule_sweep(net);
}

void socket_extend(Socket *socket, int64_t timeout_ns) {
    Net *net = socket->net;
    socket->since_ns = net_now_ns(net);
    socket->due_ns = socket->since_ns + timeout_ns;
    TAILQ_REMOVE(&net->http_sockets, socket, link);
    TAILQ_INSERT_TAIL(&net->http_sockets, socket, link);
}

static void leave_http(Socket *socket) {
    Net *net = socket->net;
    http_abandon(socket);
    TAILQ_REMOVE(&net->http_sockets, socket, link);
    net->http_count--;
    count_address(net, socket->peer, -1);
    sockets_set_accepting(net, true);
}

void socket_mark_upgraded(Socket *socket) {
    Net *net = socket->net;
    leave_http(socket);
    TAILQ_INSERT_TAIL(&net->websockets, socket, link);
    net->websocket_count++;
    socket->due_ns = net_now_ns(net) + net->config.ping_interval_ns;
}

bool socket_write(Socket *socket, size_t length, enum lws_write_protocol kind) {
    socket->unpolled_bytes += length;
    return lws_write(socket->wsi, socket->net->output + LWS_PRE, length, kind) >= 0;
}

void socket_drop(Socket *socket) {
    socket->dropped = true;
    loop_serve_soon(socket);
}

void socket_free(Socket *socket) {
    Net *net = socket->net;
    if (socket->connection) {
        hub_disconnect(net->hub, socket->connection);
        TAILQ_REMOVE(&net->websockets, socket, link);
        net->websocket_count--;
    } else {
        leave_http(socket);
    }
    loop_forget(socket);
    lws_set_opaque_user_data(socket->wsi, NULL);
    free(socket);
}
