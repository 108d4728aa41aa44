// The physical limit: a server that does nothing but write() one message to every client, ten times
// a second. Usage: crowd_bare_loop MESSAGE_BYTES SECONDS
#include "base/duration.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum {
    TICKS_PER_SECOND = 10,
    MAX_CLIENTS = 25000,
    HEADER_BYTES = 4,
    MIN_MESSAGE_BYTES = 126, // these two bound what a header of that size can say
    MAX_MESSAGE_BYTES = 65535,
};

static int listen_on_loopback(void) {
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0), on = 1;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (bind(listener, (struct sockaddr *)&address, size) != 0 ||
        listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        perror("crowd_bare_loop");
        exit(1);
    }
    printf("listening on http://127.0.0.1:%d/\n", ntohs(address.sin_port));
    fflush(stdout);
    return listener;
}

// The generator checks only the status, so its request is not even read.
static size_t accept_clients(int listener, int *clients, size_t count) {
    static const char answer[] = "HTTP/1.1 101 Switching Protocols\r\n\r\n";
    for (int client;
         count < MAX_CLIENTS && (client = accept4(listener, NULL, NULL, SOCK_NONBLOCK)) >= 0;) {
        if (write(client, answer, sizeof answer - 1) > 0)
            clients[count++] = client;
    }
    return count;
}

static void compose(char *frame, long length, long generation) {
    frame[0] = (char)0x81; // a whole text
    frame[1] = 126;        // whose length follows in two bytes
    frame[2] = (char)(length >> 8);
    frame[3] = (char)length;
    char *text = frame + HEADER_BYTES;
    int start = snprintf(text, length, "{\"type\":\"diff\",\"generation\":%ld}", generation);
    memset(text + start, ' ', length - start);
}

int main(int argc, char **argv) {
    long length = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    if (length < MIN_MESSAGE_BYTES || length > MAX_MESSAGE_BYTES) {
        fputs("Usage: crowd_bare_loop MESSAGE_BYTES SECONDS\n", stderr);
        return 2;
    }
    signal(SIGPIPE, SIG_IGN);
    int listener = listen_on_loopback(), clients[MAX_CLIENTS];
    size_t count = 0;
    char frame[HEADER_BYTES + MAX_MESSAGE_BYTES];
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    for (long tick = 0, ticks = strtol(argv[2], NULL, 10) * TICKS_PER_SECOND; tick < ticks;
         tick++) {
        count = accept_clients(listener, clients, count);
        compose(frame, length, tick);
        for (size_t i = 0; i < count; i++) {
            // Whoever cannot take a whole message is dropped, which fails the run.
            if (write(clients[i], frame, HEADER_BYTES + length) != HEADER_BYTES + length) {
                close(clients[i]);
                clients[i--] = clients[--count];
            }
        }
        due.tv_nsec += SECOND_NS / TICKS_PER_SECOND;
        due.tv_sec += due.tv_nsec / SECOND_NS;
        due.tv_nsec %= SECOND_NS;
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
    }
    return 0;
}
