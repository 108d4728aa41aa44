// The load generator: crowd_generator PID... NAME=NUMBER..., with the names in `settings` below.
//
// It prints a line of JSON once everyone has joined, and another for each line on standard input,
// covering the time since the last, and what those processes used of it. It stops when that input
// ends, or after `seconds`.
#include "crowd.h"

#include "base/memory.h"
#include "system/clock.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_STOPWATCHES = 16
};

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

typedef struct Stopwatch {
    const char *name;
    clockid_t clock;
    double last_seconds;
} Stopwatch;

// Since the last call.
static double lap_seconds(Stopwatch *watch) {
    struct timespec time = {0};
    clock_gettime(watch->clock, &time);
    double before = watch->last_seconds;
    watch->last_seconds = time.tv_sec + time.tv_nsec / 1e9;
    return watch->last_seconds - before;
}

// Of the processor time of all its threads.
static Stopwatch time_process(const char *pid) {
    Stopwatch watch = {.name = pid};
    if (clock_getcpuclockid((pid_t)strtol(pid, NULL, 10), &watch.clock) != 0) {
        fprintf(stderr, "crowd_generator: there is no process %s\n", pid);
        exit(2);
    }
    return watch;
}

static void report(Crowd *crowd, Stopwatch *watches, size_t count) {
    printf("{\"times\":");
    for (size_t i = 0; i < count; i++)
        printf("%c\"%s\":%f", i ? ',' : '{', watches[i].name, lap_seconds(&watches[i]));
    printf("}");
    crowd_report(crowd);
    printf("}\n");
    fflush(stdout);
}

int main(int argc, char **argv) {
    CrowdConfig config;
    int64_t seconds;
    const Setting settings[] = {
        {"port", &config.port, 0, 1, 65535},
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
        {"pans", &config.errands[ERRAND_PAN], 0, 0, 1000},
        {"chat_lines", &config.errands[ERRAND_CHAT], 0, 0, 10},
        {"overviews", &config.errands[ERRAND_OVERVIEW], 0, 0, 1000},
    };
    Stopwatch watches[MAX_STOPWATCHES] = {{"wall", CLOCK_MONOTONIC, 0},
                                          {"generator", CLOCK_PROCESS_CPUTIME_ID, 0}};
    size_t watch_count = 2;
    char **arguments = argv + (argc > 0);
    while (*arguments && isdigit((unsigned char)**arguments) && watch_count < MAX_STOPWATCHES)
        watches[watch_count++] = time_process(*arguments++);
    read_settings(settings, ARRAY_LENGTH(settings), arguments);
    if (!config.port) {
        fputs("crowd_generator: give the port of a running server\n", stderr);
        return 2;
    }

    fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK);
    Clock clock = clock_system();
    Crowd *crowd = crowd_create(&config);
    for (size_t i = 0; i < watch_count; i++)
        lap_seconds(&watches[i]);
    int64_t now_ns = clock_now_ns(&clock), end_ns = now_ns + seconds * SECOND_NS, listened_ns = 0;
    for (bool joined = false; now_ns < end_ns; now_ns = clock_now_ns(&clock)) {
        crowd_work(crowd);
        if (!joined && crowd_has_joined(crowd)) {
            joined = true;
            report(crowd, watches, watch_count);
        }
        if (now_ns - listened_ns < 5 * MILLISECOND_NS)
            continue;
        listened_ns = now_ns;
        char input;
        ssize_t length = read(STDIN_FILENO, &input, 1);
        if (length == 0)
            break;
        if (length == 1 && input == '\n')
            report(crowd, watches, watch_count);
    }
    crowd_destroy(crowd);
    return 0;
}
