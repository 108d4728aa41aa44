// Accepts connections for an HTTP server.
//
// When the server is full, newcomers wait in the kernel's queue and idle connections are evicted.
// So a rush of clients loses none, and those who hold sockets open cannot keep others out.
#include "net/acceptor.h"

#include "base/memory.h"
#include "system/limits.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum {
    ACCEPTS_AT_ONCE = 256,
};

struct Acceptor {
    const NetConfig *config;
    HttpServer *http;
    Warnings *warnings;
    int64_t retry_ns;

    // A pause lasts until this time, or until there are fewer connections than it began with.
    int64_t paused_until_ns;
    size_t paused_connections;
};

Acceptor *acceptor_create(const NetConfig *config, HttpServer *http, Warnings *warnings,
                          int64_t retry_ns) {
    Acceptor *acceptor = memory_alloc(sizeof *acceptor);
    *acceptor =
        (Acceptor){.config = config, .http = http, .warnings = warnings, .retry_ns = retry_ns};
    return acceptor;
}

void acceptor_destroy(Acceptor *acceptor) {
    free(acceptor);
}

int64_t acceptor_resume_ns(const Acceptor *acceptor) {
    bool has_room = http_stats(acceptor->http).connections < acceptor->paused_connections;
    return has_room ? 0 : acceptor->paused_until_ns;
}

static void pause_accepting(Acceptor *acceptor) {
    acceptor->paused_until_ns = clock_now_ns(&acceptor->config->clock) + acceptor->retry_ns;
    acceptor->paused_connections = http_stats(acceptor->http).connections;
}

static void tune(int descriptor) {
    // By default the kernel takes megabytes for a stalled reader, all stale when they arrive.
    setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){KERNEL_UNSENT_BYTES},
               sizeof(int));
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

void acceptor_accept(Acceptor *acceptor, int listening) {
    acceptor->paused_until_ns = 0;
    for (int i = 0; i < ACCEPTS_AT_ONCE; i++) {
        if (http_stats(acceptor->http).connections >= acceptor->config->capacity.http_sockets) {
            if (poll(&(struct pollfd){.fd = listening, .events = POLLIN}, 1, 0) > 0) {
                http_evict_idle(acceptor->http);
                pause_accepting(acceptor);
            }
            return;
        }
        struct sockaddr_storage peer;
        int descriptor =
            accept4(listening, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}, SOCK_CLOEXEC);
        if (descriptor >= 0) {
            tune(descriptor);
            http_adopt(acceptor->http, descriptor,
                       ip_from_socket_address((struct sockaddr *)&peer));
        } else if (errno == EAGAIN) {
            return;
        } else if (errno == EMFILE || errno == ENFILE || errno == ENOMEM || errno == ENOBUFS) {
            warnings_write(acceptor->warnings, "cannot accept a connection: %s", strerror(errno));
            pause_accepting(acceptor);
            return;
        }
    }
}
