// The load generator: crowd_generator NAME=NUMBER..., with the names in `settings` below.
//
// It prints a line of JSON once everyone has joined, and another for each line on standard input,
// covering the time since the last. It stops when that input ends, or after `seconds`.
#include "crowd.h"

#include "base/memory.h"
#include "system/clock.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct Setting {
    const char *name;
    int64_t *value;
    int64_t initial, low, high;
} Setting;

static void read_settings(const Setting *settings, size_t count, char **arguments) {
    for (size_t i = 0; i < count; i++)
        *settings[i].value = settings[i].initial;
    for (; *arguments; arguments++) {
        char *text = *arguments, *name = strsep(&text, "="), *end = NULL;
        const Setting *setting = settings;
        while (setting < settings + count && strcmp(setting->name, name) != 0)
            setting++;
        int64_t value = text ? strtoll(text, &end, 10) : 0;
        if (setting == settings + count || !end || *end || value < setting->low ||
            value > setting->high) {
            fprintf(stderr, "crowd_generator: %s is unknown, or its value is out of range\n", name);
            exit(2);
        }
        *setting->value = value;
    }
}

typedef struct Usage {
    double wall, server, generator; // in seconds
} Usage;

static double read_seconds(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static Usage read_usage(clockid_t server) {
    return (Usage){read_seconds(CLOCK_MONOTONIC), read_seconds(server),
                   read_seconds(CLOCK_PROCESS_CPUTIME_ID)};
}

static void report(Crowd *crowd, clockid_t server, Usage *last) {
    Usage now = read_usage(server);
    printf("{");
    crowd_report(crowd);
    printf("\"seconds\":%f,\"serverSeconds\":%f,\"generatorSeconds\":%f}\n", now.wall - last->wall,
           now.server - last->server, now.generator - last->generator);
    fflush(stdout);
    *last = now;
}

int main(int argc, char **argv) {
    CrowdConfig config;
    int64_t server_pid, seconds;
    const Setting settings[] = {
        {"port", &config.port, 0, 1, 65535},
        {"server_pid", &server_pid, 0, 1, INT32_MAX},
        {"seconds", &seconds, 60, 1, 900},
        {"first_source", &config.first_source, 2, 2, 154},
        {"sources", &config.sources, 100, 1, 100},
        {"field", &config.field, 2048, 1024, 65536},
        {"viewers", &config.viewers, 0, 0, 25000},
        {"view_width", &config.view_width, 128, 1, 1024},
        {"view_height", &config.view_height, 128, 1, 1024},
        {"editors", &config.editors, 0, 0, 100},
        {"stalled", &config.stalled, 0, 0, 1000},
        {"panners", &config.panners, 0, 0, 1000},
        {"probes", &config.probes, 0, 0, 10},
        {"as_page", &config.as_page, 0, 0, 1},
        {"joining", &config.joining, 500, 1, 25000},
        {"churn", &config.churn, 0, 0, 500},
    };
    read_settings(settings, ARRAY_LENGTH(settings), argv + (argc > 0));
    clockid_t server;
    if (!config.port || !server_pid || clock_getcpuclockid((pid_t)server_pid, &server) != 0) {
        fputs("crowd_generator: give the port and server_pid of a running server\n", stderr);
        return 2;
    }

    fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK);
    Clock clock = clock_system();
    Crowd *crowd = crowd_create(&config);
    Usage last = read_usage(server);
    int64_t now_ns = clock_now_ns(&clock), end_ns = now_ns + seconds * SECOND_NS, listened_ns = 0;
    for (bool joined = false; now_ns < end_ns; now_ns = clock_now_ns(&clock)) {
        crowd_work(crowd);
        if (!joined && crowd_has_joined(crowd)) {
            joined = true;
            report(crowd, server, &last);
        }
        if (now_ns - listened_ns < 5 * MILLISECOND_NS)
            continue;
        listened_ns = now_ns;
        char input;
        ssize_t length = read(STDIN_FILENO, &input, 1);
        if (length == 0)
            break;
        if (length == 1 && input == '\n')
            report(crowd, server, &last);
    }
    crowd_destroy(crowd);
    return 0;
}
