// The listening sockets.
//
// They are ours, not libwebsockets', which binds every interface when asked for 127.0.0.1, tells
// only its log why a bind failed, and spins when it runs out of descriptors.
#include "net/listener.h"

#include "net/ip.h"
#include "net/url.h"

#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

enum {
    SILENT_SECONDS = 3,
};

static in_port_t *port_of(struct sockaddr *address) {
    return address->sa_family == AF_INET ? &((struct sockaddr_in *)address)->sin_port
                                         : &((struct sockaddr_in6 *)address)->sin6_port;
}

static bool is_bound(const Listener *listener, Address address) {
    for (size_t i = 0; i < listener->count; i++)
        if (memcmp(&listener->addresses[i], &address, sizeof address) == 0)
            return true;
    return false;
}

// Returns 0, or the errno.
static int listen_on(Listener *listener, const struct addrinfo *info) {
    Address address = ip_from_socket_address(info->ai_addr);
    if (is_bound(listener, address))
        return 0;
    if (listener->count == MAX_LISTENING_SOCKETS)
        return EMFILE;
    int listening = socket(info->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listening < 0)
        return errno;

    const int on = 1;
    setsockopt(listening, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (listener->is_shared)
        setsockopt(listening, SOL_SOCKET, SO_REUSEPORT, &on, sizeof on);
    // A client that has sent nothing yet waits in the kernel, and takes no socket of ours.
    setsockopt(listening, IPPROTO_TCP, TCP_DEFER_ACCEPT, &(int){SILENT_SECONDS}, sizeof(int));
    if (info->ai_family == AF_INET6)
        setsockopt(listening, IPPROTO_IPV6, IPV6_V6ONLY, &on, sizeof on);
    *port_of(info->ai_addr) = htons((uint16_t)listener->port);
    if (bind(listening, info->ai_addr, info->ai_addrlen) != 0 ||
        listen(listening, SOMAXCONN) != 0 ||
        getsockname(listening, info->ai_addr, &(socklen_t){info->ai_addrlen}) != 0) {
        int cause = errno;
        close(listening);
        return cause;
    }
    listener->port = ntohs(*port_of(info->ai_addr));
    listener->addresses[listener->count] = address;
    listener->sockets[listener->count++] = listening;
    return 0;
}

static const char *remedy(int cause) {
    switch (cause) {
    case EADDRINUSE:
        return "stop what is using the port, or pick another with --port";
    case EACCES:
        return "pick a port above 1023 with --port";
    case EMFILE:
        return "give fewer addresses with --host";
    default:
        return "give --host an address of this machine, or 0.0.0.0 for all of them";
    }
}

static bool listen_on_host(Listener *listener, const char *host, Error *error) {
    struct addrinfo *infos;
    int failure = getaddrinfo(host, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &infos);
    if (failure)
        return error_set(error, ERROR_NOT_FOUND, "cannot listen on %s: %s; %s", host,
                         gai_strerror(failure), remedy(EADDRNOTAVAIL));

    // A name such as localhost may have an IPv6 address on a machine that has IPv6 turned off.
    int cause = EADDRNOTAVAIL;
    for (const struct addrinfo *info = infos; info; info = info->ai_next) {
        int result = listen_on(listener, info);
        if (result != EADDRNOTAVAIL && result != EAFNOSUPPORT)
            cause = result;
        if (cause && cause != EADDRNOTAVAIL)
            break;
    }
    freeaddrinfo(infos);
    return !cause || error_set(error, ERROR_STORAGE, "cannot listen on %s, port %d: %s; %s", host,
                               listener->port, strerror(cause), remedy(cause));
}

bool listener_open(Listener *listener, const char *const *hosts, size_t host_count, int port,
                   Error *error) {
    listener->port = port;
    for (size_t i = 0; i < host_count; i++) {
        Url url = url_make(false, hosts[i], port);
        if (!listen_on_host(listener, url.host, error))
            return false;
    }
    return true;
}

void listener_close(Listener *listener) {
    while (listener->count > 0)
        close(listener->sockets[--listener->count]);
}

static bool is_reachable(const Listener *listener, const struct ifaddrs *interface) {
    const struct sockaddr *own = interface->ifa_addr;
    if (!own || (own->sa_family != AF_INET && own->sa_family != AF_INET6) ||
        !(interface->ifa_flags & IFF_UP) || (interface->ifa_flags & IFF_LOOPBACK))
        return false;
    // Browsers take no link-local address.
    if (own->sa_family == AF_INET6 &&
        IN6_IS_ADDR_LINKLOCAL(&((const struct sockaddr_in6 *)own)->sin6_addr))
        return false;
    struct sockaddr_storage any = {.ss_family = own->sa_family};
    return is_bound(listener, ip_from_socket_address(own)) ||
           is_bound(listener, ip_from_socket_address((struct sockaddr *)&any));
}

size_t listener_outside_addresses(const Listener *listener, Address *addresses, size_t capacity) {
    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) != 0)
        return 0;
    size_t count = 0;
    for (const struct ifaddrs *each = interfaces; each && count < capacity; each = each->ifa_next)
        if (is_reachable(listener, each))
            addresses[count++] = ip_from_socket_address(each->ifa_addr);
    freeifaddrs(interfaces);
    return count;
}

const char *listener_local_host(const char *host) {
    if (strcmp(host, "0.0.0.0") == 0)
        return "127.0.0.1";
    return strcmp(host, "::") == 0 || strcmp(host, "[::]") == 0 ? "::1" : host;
}
