// The network thread's loop.
//
// libwebsockets polls every socket at each turn, and then reads 1 KB from each or lets it write
// once. A turn thus costs time in proportion to the clients, however little happened. So in a crowd
// its turns are spaced out, which lets input batch, and between them the sockets that are known to
// have work are polled by themselves: output waits for no turn, and a long message needs no more
// turns than a short one.
#include "net/private.h"

#include "base/memory.h"
#include "base/number.h"

#include <string.h>

// Ten times what polling a socket costs, or so.
#define TURN_GAP_PER_SOCKET_NS 4000
// How long the same few sockets may keep the thread before all the rest get a look.
#define AGAIN_BUDGET_NS (2 * MILLISECOND_NS)

void loop_serve_again(Socket *socket, short events) {
    Net *net = socket->net;
    PollList *list = &net->again;
    if (socket->again_pass != net->pass) {
        list->items =
            memory_reserve(list->items, &list->capacity, list->count + 1, sizeof *list->items);
        list->items[list->count] = (struct pollfd){.fd = lws_get_socket_fd(socket->wsi)};
        socket->again_pass = net->pass;
        socket->again_index = list->count++;
    }
    list->items[socket->again_index].events |= events;
}

void loop_ask_to_write(Socket *socket) {
    lws_callback_on_writable(socket->wsi);
    loop_serve_again(socket, POLLOUT);
}

// Begins a new list, and returns the old.
static PollList take_again(Net *net) {
    PollList taken = net->again;
    net->again = net->again_spare;
    net->again.count = 0;
    net->again_spare = taken;
    net->pass++;
    return taken;
}

// It ends with an empty list, so no descriptor in one is ever reused by sockets_accept(). What is
// left over is the library's to find.
static void serve_again(Net *net) {
    int64_t end_ns = net_now_ns(net) + AGAIN_BUDGET_NS;
    do {
        PollList list = take_again(net);
        if (list.count == 0 || poll(list.items, list.count, 0) <= 0)
            return;
        for (size_t i = 0; i < list.count; i++)
            if (list.items[i].revents)
                lws_service_fd(net->context, &list.items[i]);
    } while (net_now_ns(net) < end_ns);
    take_again(net);
}

static int64_t turn_gap_ns(const Net *net) {
    int64_t gap_ns = (int64_t)(net->websocket_count + net->http_count) * TURN_GAP_PER_SOCKET_NS;
    // The library neither reads nor ignores what a client sends during a response, and would spin.
    int64_t least_ms = net->response_count > 0 ? 1 : 0;
    return number_max(gap_ns / MILLISECOND_NS, least_ms) * MILLISECOND_NS;
}

// Waits for something to do, until `limit_ns` at the latest, and does it.
static bool run_round(Net *net, int64_t limit_ns) {
    int64_t due_ns = number_min(hub_deadline_ns(net->hub), net->sweep_at_ns);
    waker_set_alarm(&net->waker, number_min(due_ns, limit_ns));

    int64_t pause_ns = number_max(net->poll_at_ns - net_now_ns(net), 0);
    if (pause_ns == 0 && lws_service(net->context, 0) < 0)
        return false;
    News news = waker_take_news(&net->waker, pause_ns);

    if (news.notified || net_now_ns(net) >= hub_deadline_ns(net->hub))
        hub_work(net->hub);
    if (net_now_ns(net) >= net->sweep_at_ns)
        sockets_sweep(net);
    serve_again(net);
    if (news.knocked) {
        sockets_accept(net);
        serve_again(net);
    }
    if (news.signal && !net->stopping) {
        log_write(&net->config.log, LOG_LEVEL_INFO, "stopping: %s", strsignal(news.signal));
        net->stopping = true;
    }
    if (pause_ns == 0)
        net->poll_at_ns = net_now_ns(net) + turn_gap_ns(net);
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
