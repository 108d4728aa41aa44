// Puts the transport together, and runs the network thread's loop.
#include "net/net.h"

#include "base/memory.h"
#include "base/number.h"
#include "net/acceptor.h"
#include "net/routes.h"
#include "net/signals.h"
#include "net/tls.h"
#include "net/websocket.h"
#include "system/limits.h"
#include "system/machine.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

// The places of the descriptors that the loop polls.
enum {
    POLLED_SOCKETS,
    POLLED_NOTICES,
    POLLED_SIGNALS,
    POLLED_LISTENERS,
};

struct Net {
    NetConfig config;
    int signals;
    int notices; // an eventfd
    Warnings *warnings;
    Certificate *certificate; // or NULL
    SocketSet *sockets;

    // During net_run().
    Gateway *gateway;
    Origin *origin; // or NULL
    WebSocketServer *websockets;
    HttpServer *http;
    Acceptor *acceptor;
    bool stopping;
};

Capacity net_reserve_descriptors(size_t max_clients, size_t max_boards) {
    size_t for_rest = max_clients + MAX_HTTP_SOCKETS + RESERVED_DESCRIPTORS;
    size_t wanted = for_rest + max_boards * DESCRIPTORS_PER_BOARD;
    size_t limit = machine_set_descriptor_limit(wanted);
    // When they are short, boards get a quarter, or whatever the clients leave.
    size_t for_boards = (size_t)number_max((int64_t)limit - (int64_t)for_rest, (int64_t)limit / 4);
    size_t boards =
        (size_t)number_min((int64_t)max_boards, (int64_t)for_boards / DESCRIPTORS_PER_BOARD);
    limit -= boards * DESCRIPTORS_PER_BOARD;
    if (limit >= for_rest)
        return (Capacity){max_clients, MAX_HTTP_SOCKETS, boards};

    int64_t sockets = number_max((int64_t)limit - RESERVED_DESCRIPTORS, 2);
    int64_t for_http = number_min(sockets / 8 + 1, MAX_HTTP_SOCKETS);
    int64_t clients = number_min((int64_t)max_clients, sockets - for_http);
    return (Capacity){(size_t)clients, (size_t)(sockets - clients), boards};
}

// How closely the timeouts are kept.
static int64_t sweep_interval_ns(const NetConfig *config) {
    return number_min(number_min(config->http_timeout_ns, config->ping_interval_ns) / 4, SECOND_NS);
}

static bool open_parts(Net *net, Error *error) {
    const NetConfig *config = &net->config;
    net->notices = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (net->notices < 0)
        return error_set(error, ERROR_STORAGE, "cannot wait for events: %s", strerror(errno));
    net->signals = signals_open(error);
    if (net->signals < 0)
        return false;
    if (config->tls_cert) {
        net->certificate = certificate_open(config->tls_cert, config->tls_key, error);
        if (!net->certificate)
            return false;
    }
    net->sockets =
        sockets_create(net->certificate, config->clock, sweep_interval_ns(config), error);
    return net->sockets;
}

Net *net_create(const NetConfig *config, Error *error) {
    Net *net = memory_alloc(sizeof *net);
    *net = (Net){.config = *config, .signals = -1, .notices = -1};
    net->warnings = warnings_create(config->log, config->clock);
    if (open_parts(net, error))
        return net;
    net_destroy(net);
    return NULL;
}

void net_destroy(Net *net) {
    if (!net)
        return;
    sockets_destroy(net->sockets);
    certificate_close(net->certificate);
    warnings_destroy(net->warnings);
    if (net->signals >= 0)
        close(net->signals);
    if (net->notices >= 0)
        close(net->notices);
    free(net);
}

const Transport *net_transport(void) {
    static const Transport transport = {
        .want_write = websocket_want_write,
        .pause_reading = websocket_pause_reading,
        .hang_up = websocket_hang_up,
    };
    return &transport;
}

static void wake(void *net) {
    eventfd_write(((Net *)net)->notices, 1);
}

Notify net_notify(Net *net) {
    return (Notify){wake, net};
}

static int64_t now_ns(const Net *net) {
    return clock_now_ns(&net->config.clock);
}

static int64_t origin_due_ns(const Net *net) {
    return net->origin ? origin_deadline_ns(net->origin) : NEVER_NS;
}

// Waits for an event, a deadline or `limit_ns`, and returns how many descriptors it polled.
static size_t wait_for_events(const Net *net, int64_t limit_ns, struct pollfd *polled) {
    polled[POLLED_SOCKETS] = (struct pollfd){sockets_descriptor(net->sockets), POLLIN, 0};
    polled[POLLED_NOTICES] = (struct pollfd){net->notices, POLLIN, 0};
    polled[POLLED_SIGNALS] = (struct pollfd){net->signals, POLLIN, 0};
    size_t count = POLLED_LISTENERS;

    int64_t start_ns = now_ns(net);
    int64_t due_ns =
        number_min(gateway_deadline_ns(net->gateway), sockets_deadline_ns(net->sockets));
    due_ns = number_min(due_ns, origin_due_ns(net));
    int64_t resume_ns = net->stopping ? NEVER_NS : acceptor_resume_ns(net->acceptor);
    if (resume_ns > start_ns)
        due_ns = number_min(due_ns, resume_ns);
    else
        for (size_t i = 0; i < net->config.listener->count; i++)
            polled[count++] = (struct pollfd){net->config.listener->sockets[i], POLLIN, 0};

    int64_t wait_ns = number_max(number_min(due_ns, limit_ns), start_ns) - start_ns;
    ppoll(polled, count, &(struct timespec){wait_ns / SECOND_NS, wait_ns % SECOND_NS}, NULL);
    return count;
}

static void accept_connections(Net *net, int listening) {
    Error error;
    if (net->certificate && !certificate_refresh(net->certificate, &error))
        warnings_write(net->warnings, "keeping the old certificate: %s", error.message);
    acceptor_accept(net->acceptor, listening);
}

static void run_once(Net *net, int64_t limit_ns) {
    struct pollfd polled[POLLED_LISTENERS + MAX_LISTENING_SOCKETS];
    size_t count = wait_for_events(net, limit_ns, polled);
    if (polled[POLLED_SOCKETS].revents)
        sockets_poll(net->sockets);
    for (size_t i = POLLED_LISTENERS; i < count; i++)
        if (polled[i].revents)
            accept_connections(net, polled[i].fd);

    bool notified =
        polled[POLLED_NOTICES].revents && eventfd_read(net->notices, &(eventfd_t){0}) == 0;
    if (notified || now_ns(net) >= gateway_deadline_ns(net->gateway))
        gateway_work(net->gateway);
    if (net->origin && (notified || now_ns(net) >= origin_due_ns(net)))
        origin_work(net->origin);
    sockets_serve(net->sockets);

    int signal = polled[POLLED_SIGNALS].revents ? signals_take(net->signals) : 0;
    if (signal && !net->stopping) {
        log_write(&net->config.log, LOG_LEVEL_INFO, "stopping: %s", strsignal(signal));
        net->stopping = true;
    }
}

static bool has_company(const Net *net) {
    return websockets_count(net->websockets) > 0 ||
           (net->origin && origin_count_relays(net->origin) > 0);
}

static void close_connections(Net *net) {
    // On a port that is shared, new connections now go to the other processes.
    for (size_t i = 0; i < net->config.listener->count; i++)
        shutdown(net->config.listener->sockets[i], SHUT_RDWR);
    if (net->origin)
        origin_shut_down(net->origin);
    int64_t end_ns = now_ns(net) + websockets_shut_down(net->websockets);
    while (has_company(net) && now_ns(net) < end_ns)
        run_once(net, end_ns);
    // This drops the rest, while the gateway is still there to be told.
    sockets_destroy(net->sockets);
    net->sockets = NULL;
}

void net_run(Net *net, Gateway *gateway, Origin *origin) {
    const NetConfig *config = &net->config;
    Routes *routes = routes_create(gateway, origin);
    net->origin = origin;
    net->gateway = gateway;
    net->websockets = websockets_create(config, gateway, net->warnings);
    net->http = http_create(config, net->sockets, net->warnings, routes_handler(routes),
                            websockets_handler(net->websockets));
    net->acceptor = acceptor_create(config, net->http, net->warnings, sweep_interval_ns(config));

    while (!net->stopping)
        run_once(net, NEVER_NS);
    close_connections(net);

    acceptor_destroy(net->acceptor);
    http_destroy(net->http);
    websockets_destroy(net->websockets);
    routes_destroy(routes);
}

void net_await_backend(Net *net, Gateway *gateway, int64_t duration_ns) {
    int64_t end_ns = now_ns(net) + duration_ns;
    for (gateway_work(gateway); !gateway_is_reachable(gateway) && now_ns(net) < end_ns;
         gateway_work(gateway)) {
        int64_t wait_ns = number_min(gateway_deadline_ns(gateway), end_ns) - now_ns(net);
        poll(&(struct pollfd){net->notices, POLLIN, 0}, 1,
             (int)(number_max(wait_ns, 0) / MILLISECOND_NS) + 1);
        eventfd_read(net->notices, &(eventfd_t){0});
    }
}
