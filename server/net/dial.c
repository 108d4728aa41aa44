// A trial connection. libwebsockets does not say why a connection failed, and cannot be handed a
// socket that is already connected.
#include "net/dial.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    TIMEOUT_SECONDS = 5, // for each address
};

// Returns 0, or the errno.
static int try_address(const struct addrinfo *info) {
    int trial = socket(info->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (trial < 0)
        return errno;
    struct timeval timeout = {.tv_sec = TIMEOUT_SECONDS};
    setsockopt(trial, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    int cause = connect(trial, info->ai_addr, info->ai_addrlen) == 0 ? 0 : errno;
    close(trial);
    return cause == EINPROGRESS ? ETIMEDOUT : cause;
}

bool dial(const Url *url, char address[URL_HOST_SIZE], Error *error) {
    char port[8];
    snprintf(port, sizeof port, "%d", url->port);
    struct addrinfo *infos;
    int failure =
        getaddrinfo(url->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &infos);
    if (failure)
        return error_set(error, ERROR_NOT_FOUND, "cannot find %s: %s; check --url", url->host,
                         gai_strerror(failure));

    int cause = EHOSTUNREACH;
    for (const struct addrinfo *info = infos; info && cause; info = info->ai_next) {
        cause = try_address(info);
        getnameinfo(info->ai_addr, info->ai_addrlen, address, URL_HOST_SIZE, NULL, 0,
                    NI_NUMERICHOST);
    }
    freeaddrinfo(infos);
    return !cause || error_set(error, ERROR_NOT_FOUND,
                               "cannot reach %s, port %d: %s; start the server with `lifeboard "
                               "serve`, or say where it is with --url",
                               url->host, url->port, strerror(cause));
}
