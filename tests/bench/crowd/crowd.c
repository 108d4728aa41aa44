// What each kind of client in the crowd does, and what it counts.
#include "crowd.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/random.h"
#include "histogram.h"
#include "link.h"
#include "scan.h"
#include "system/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

enum {
    CHUNK = 64,
    LARGEST_VIEW = 4096 - CHUNK, // widens to the most pixels that a view may have
    EDITORS_ACROSS = 10,
    PLACE = 4, // the side of a place for a block
    PLACES_ACROSS = CHUNK / PLACE,
    PLACES = PLACES_ACROSS * PLACES_ACROSS,
    MOVES_PER_EDIT = 10,
    NAP_MICROSECONDS = 200,
    ARRIVALS_PER_ROUND = 200,  // so that none is kept long from sending its request
    GENERATIONS_IN_FLIGHT = 2, // a viewer this far behind at a report has missed nothing yet
};

#define ACTION_INTERVAL_NS (50 * MILLISECOND_NS) // of cursor moves, wild pans and probes

#define SWEEP_INTERVAL_NS (20 * MILLISECOND_NS) // in place of each page's timer

// The page reports what it has drawn once one of these is reached (web-client/session/reports.js).
typedef struct Unreported {
    size_t frames, bytes;
    int64_t ns; // since its last report
} Unreported;

static const Unreported MOST_USUALLY = {4, 6000, 200 * MILLISECOND_NS};
static const Unreported MOST_WITH_SLACK = {8, 16000, SECOND_NS};

// In the order of joining. Those before the viewers act on a timer.
typedef enum Kind {
    KIND_EDITOR,
    KIND_PANNER,
    KIND_PROBE,
    KIND_STALLED,
    KIND_VIEWER,
    KIND_COUNT,
} Kind;

typedef enum Stage {
    STAGE_ABSENT,
    STAGE_CONNECTING,
    STAGE_JOINING,
    STAGE_JOINED,
} Stage;

typedef struct Client {
    Crowd *crowd;
    Kind kind;
    Stage stage;
    Link link;
    int64_t connected_ns, next_action_ns;
    int64_t probed_ns; // 0 unless a reply is awaited
    int64_t actions;
    int64_t frame, reported_ns; // the number of its newest frame, and when it last reported one
    size_t unreported_frames, unreported_bytes;
    bool has_slack;
    int64_t generation;  // the newest that it has seen
    int64_t frames;      // since the last report
    int64_t *edits_seen; // the number of each editor's newest
} Client;

typedef struct Editor {
    int64_t edits;           // numbered from 1
    int64_t sent_ns[PLACES]; // of the last edit to use each place
} Editor;

// Since the last report.
typedef struct Tally {
    int64_t messages, bytes, missed_frames, errands, errors, dropped, first_generation;
    Histogram joins, edits, replies;
} Tally;

struct Crowd {
    CrowdConfig config;
    Clock clock;
    Random random;
    int epoll;
    int64_t now_ns, next_round_ns, next_sweep_ns, next_churn_ns;
    int64_t next_errand_ns[ERRAND_COUNT];
    Client *clients; // the editors first
    Editor *editors;
    int64_t count, started, joining;
    int64_t generation; // the newest that anyone has seen
    Tally tally;
};

static bool is_watcher(const Client *client) {
    return client->kind == KIND_VIEWER || client->kind == KIND_EDITOR;
}

static void watch_socket(Client *client, int operation, uint32_t events) {
    struct epoll_event event = {.events = events, .data.ptr = client};
    epoll_ctl(client->crowd->epoll, operation, client->link.socket, &event);
}

static void leave(Client *client, bool politely) {
    if (client->stage == STAGE_ABSENT)
        return;
    client->crowd->joining -= client->stage != STAGE_JOINED;
    client->stage = STAGE_ABSENT;
    link_close(&client->link, politely);
}

static void drop(Client *client) {
    client->crowd->tally.dropped++;
    leave(client, false);
}

static void arrive(Client *client) {
    Crowd *crowd = client->crowd;
    int64_t source = crowd->config.first_source + (client - crowd->clients) % crowd->config.sources;
    client->stage = STAGE_CONNECTING;
    client->connected_ns = clock_now_ns(&crowd->clock);
    client->probed_ns = 0;
    client->unreported_frames = 0;
    crowd->joining++;
    if (link_connect(&client->link, (int)source, (int)crowd->config.port))
        watch_socket(client, EPOLL_CTL_ADD, EPOLLOUT);
    else
        drop(client);
}

static void finish_joining(Client *client) {
    Crowd *crowd = client->crowd;
    client->stage = STAGE_JOINED;
    client->next_action_ns = crowd->now_ns + random_between(&crowd->random, 0, ACTION_INTERVAL_NS);
    client->actions = random_between(&crowd->random, 0, MOVES_PER_EDIT - 1);
    crowd->joining--;
    histogram_add(&crowd->tally.joins, crowd->now_ns - client->connected_ns);
    for (int64_t i = 0; i < crowd->config.editors; i++)
        client->edits_seen[i] = crowd->editors[i].edits;
}

#define RECT_FORMAT "\"x\":%" PRId64 ",\"y\":%" PRId64 ",\"w\":%" PRId64 ",\"h\":%" PRId64
#define PAN_FORMAT "{\"type\":\"pan\",\"encoding\":\"packed\"," RECT_FORMAT

// Anywhere in the field, or if there are editors, on all of them and some of the field's edge.
static void ask_for_view(Client *client) {
    const CrowdConfig *config = &client->crowd->config;
    Random *random = &client->crowd->random;
    int64_t w = config->view_width, h = config->view_height;
    int64_t x = random_between(random, 0, config->field - w);
    int64_t y = random_between(random, 0, config->field - h);
    if (config->editors) {
        x = -random_between(random, 0, w);
        y = -CHUNK * (config->editors / EDITORS_ACROSS + 2);
        w = EDITORS_ACROSS * CHUNK - x;
        h = random_between(random, 1, h) - y;
    }
    if (!config->as_page) {
        link_send(&client->link, PAN_FORMAT "}", x, y, w, h);
        return;
    }
    link_send(&client->link, PAN_FORMAT ",\"paced\":true,\"presence\":true}", x, y, w, h);
    link_send(&client->link, "{\"type\":\"presence\",\"view\":{" RECT_FORMAT "}}", x, y, w, h);
}

static void ask_for_largest_view(Client *client, int level) {
    Crowd *crowd = client->crowd;
    int64_t side = (int64_t)LARGEST_VIEW << level, middle = (crowd->config.field - side) / 2;
    int64_t x = middle + random_between(&crowd->random, -side / 2, side / 2);
    int64_t y = middle + random_between(&crowd->random, -side / 2, side / 2);
    link_send(&client->link, PAN_FORMAT ",\"level\":%d}", x, y, side, side, level);
}

static void on_opened(void *context) {
    Client *client = context;
    if (is_watcher(client)) {
        if (client->crowd->config.as_page)
            link_send(&client->link, "{\"type\":\"hello\",\"key\":\"%016" PRIx64 "\"}",
                      random_next(&client->crowd->random));
        ask_for_view(client);
        return;
    }
    if (client->kind == KIND_STALLED) {
        ask_for_largest_view(client, 0);
        watch_socket(client, EPOLL_CTL_MOD, 0); // a reset still wakes it
    }
    finish_joining(client);
}

static void time_edits_up_to(Client *client, int64_t editor, int64_t newest) {
    Crowd *crowd = client->crowd;
    for (int64_t *seen = &client->edits_seen[editor]; *seen < newest;) {
        int64_t sent_ns = crowd->editors[editor].sent_ns[++*seen % PLACES];
        if (client != &crowd->clients[editor])
            histogram_add(&crowd->tally.edits, crowd->now_ns - sent_ns);
    }
}

// Editor 0 has the chunk at column 0 and row -2, and the others go rightward and then upward.
static void notice_edits(Client *client, const char *text) {
    Crowd *crowd = client->crowd;
    ScannedChunk chunk;
    for (const char *cursor = scan_chunks(text); scan_next_chunk(&cursor, &chunk);) {
        int64_t editor = (-2 - chunk.row) * EDITORS_ACROSS + chunk.column;
        if (chunk.row > -2 || editor < 0 || editor >= crowd->config.editors)
            continue;
        int pixels[8]; // the block that went and the block that came
        int64_t edits = crowd->editors[editor].edits;
        for (size_t i = scan_flipped(&chunk, pixels, ARRAY_LENGTH(pixels)); i-- > 0;) {
            int place = pixels[i] / CHUNK / PLACE * PLACES_ACROSS + pixels[i] % CHUNK / PLACE;
            time_edits_up_to(client, editor, edits - (edits - place + PLACES) % PLACES);
        }
    }
}

static void report_drawn_if_due(Client *client) {
    int64_t now_ns = client->crowd->now_ns;
    const Unreported *most = client->has_slack ? &MOST_WITH_SLACK : &MOST_USUALLY;
    if (client->unreported_frames == 0 ||
        (client->unreported_frames < most->frames && client->unreported_bytes < most->bytes &&
         now_ns - client->reported_ns < most->ns))
        return;
    link_send(&client->link, "{\"type\":\"drawn\",\"frame\":%" PRId64 "}", client->frame);
    client->unreported_frames = client->unreported_bytes = 0;
    client->reported_ns = now_ns;
}

static void take_frame(Client *client, const char *text, size_t length) {
    Crowd *crowd = client->crowd;
    int64_t generation = scan_number(text, "\"generation\":");
    crowd->tally.messages++;
    crowd->tally.bytes += (int64_t)length;
    if (!is_watcher(client))
        return;
    if (client->stage == STAGE_JOINING) {
        finish_joining(client);
        client->generation = generation;
    } else if (generation > client->generation) {
        client->frames++;
        crowd->tally.missed_frames += generation - client->generation - 1;
        client->generation = generation;
    }
    crowd->generation = number_max(crowd->generation, generation);
    if (crowd->config.editors)
        notice_edits(client, text);
    if (crowd->config.as_page) {
        client->frame = scan_number(text, "\"frame\":");
        client->has_slack = strstr(text, "\"slack\":true");
        client->unreported_frames++;
        client->unreported_bytes += length;
        report_drawn_if_due(client);
    }
}

#define HAS_TYPE(text, type) (strncmp(text, "{\"type\":\"" type, 8 + sizeof(type)) == 0)

static void on_message(void *context, const char *text, size_t length) {
    Client *client = context;
    Crowd *crowd = client->crowd;
    crowd->now_ns = clock_now_ns(&crowd->clock);
    if (HAS_TYPE(text, "diff") || HAS_TYPE(text, "snapshot")) {
        take_frame(client, text, length);
    } else if (HAS_TYPE(text, "ack") && client->probed_ns) {
        histogram_add(&crowd->tally.replies, crowd->now_ns - client->probed_ns);
        client->probed_ns = 0;
    } else if (HAS_TYPE(text, "error")) {
        if (crowd->tally.errors++ == 0 && client->kind != KIND_PANNER)
            fprintf(stderr, "crowd_generator: %s\n", text);
    }
}

static void append_block(Buffer *text, int64_t editor, int64_t edit) {
    int64_t x = editor % EDITORS_ACROSS * CHUNK + edit % PLACES_ACROSS * PLACE + 1;
    int64_t y = (-2 - editor / EDITORS_ACROSS) * CHUNK + edit % PLACES / PLACES_ACROSS * PLACE + 1;
    for (int cell = 0; cell < 4; cell++)
        buffer_printf(text, "%c[%" PRId64 ",%" PRId64 "]", cell ? ',' : '[', x + cell % 2,
                      y + cell / 2);
    buffer_append_char(text, ']');
}

static void move_block(Client *client) {
    Crowd *crowd = client->crowd;
    int64_t index = client - crowd->clients;
    Editor *editor = &crowd->editors[index];
    Buffer dead = {0}, alive = {0};
    append_block(&dead, index, editor->edits++);
    append_block(&alive, index, editor->edits);
    editor->sent_ns[editor->edits % PLACES] = clock_now_ns(&crowd->clock);
    link_send(&client->link, "{\"type\":\"set\",\"dead\":%s,\"alive\":%s}", dead.data, alive.data);
    buffer_free(&dead);
    buffer_free(&alive);
}

static void act(Client *client) {
    Crowd *crowd = client->crowd;
    client->next_action_ns = number_max(client->next_action_ns + ACTION_INTERVAL_NS, crowd->now_ns);
    if (client->kind == KIND_EDITOR) {
        link_send(&client->link,
                  "{\"type\":\"presence\",\"cursor\":[%" PRId64 ".25,%" PRId64 ".5]}",
                  random_between(&crowd->random, 0, 600), random_between(&crowd->random, -400, 0));
        if (++client->actions % MOVES_PER_EDIT == 0)
            move_block(client);
    } else if (client->kind == KIND_PANNER) {
        ask_for_largest_view(client, (int)random_between(&crowd->random, 0, 2));
    } else if (!client->probed_ns) {
        client->probed_ns = clock_now_ns(&crowd->clock);
        link_send(&client->link, "{\"type\":\"history\",\"id\":1}");
    }
}

static Client *pick_anyone(Crowd *crowd) {
    return &crowd->clients[random_between(&crowd->random, 0, crowd->count - 1)];
}

// For what is done so many times a second, once everyone has arrived.
static bool take_turn(const Crowd *crowd, int64_t rate, int64_t *next_ns) {
    if (rate == 0 || crowd->started < crowd->count || *next_ns > crowd->now_ns)
        return false;
    *next_ns = crowd->now_ns + SECOND_NS / rate;
    return true;
}

static void run_errand(Client *client, Errand errand) {
    if (client->stage != STAGE_JOINED)
        return;
    client->crowd->tally.errands++;
    if (errand == ERRAND_PAN)
        ask_for_view(client);
    else if (errand == ERRAND_CHAT)
        link_send(&client->link, "{\"type\":\"chat\",\"text\":\"Who made all these pulsars?\"}");
    else
        link_send(&client->link, "{\"type\":\"overview\",\"id\":1}");
}

static void do_what_is_due(Crowd *crowd) {
    int64_t last = number_min(crowd->count, crowd->started + ARRIVALS_PER_ROUND);
    while (crowd->started < last && crowd->joining < crowd->config.joining)
        arrive(&crowd->clients[crowd->started++]);
    for (int64_t i = 0; i < crowd->count && crowd->clients[i].kind < KIND_STALLED; i++) {
        Client *client = &crowd->clients[i];
        if (client->stage == STAGE_JOINED && client->next_action_ns <= crowd->now_ns)
            act(client);
    }
    if (crowd->config.as_page && crowd->next_sweep_ns <= crowd->now_ns) {
        crowd->next_sweep_ns = crowd->now_ns + SWEEP_INTERVAL_NS;
        for (int64_t i = 0; i < crowd->count; i++)
            if (crowd->clients[i].stage == STAGE_JOINED)
                report_drawn_if_due(&crowd->clients[i]);
    }
    for (Errand errand = 0; errand < ERRAND_COUNT; errand++)
        if (take_turn(crowd, crowd->config.errands[errand], &crowd->next_errand_ns[errand]))
            run_errand(pick_anyone(crowd), errand);
    if (take_turn(crowd, crowd->config.churn, &crowd->next_churn_ns)) {
        Client *client = pick_anyone(crowd);
        leave(client, random_next(&crowd->random) & 1);
        arrive(client);
    }
}

void crowd_work(Crowd *crowd) {
    static const LinkHandler handler = {on_opened, on_message};
    struct epoll_event events[256];
    // Waiting in epoll would have the server's send() wake this core, which no real client asks of
    // it, and which costs a slower server more often than a faster one.
    int ready = epoll_wait(crowd->epoll, events, ARRAY_LENGTH(events), 0);
    if (ready <= 0)
        usleep(NAP_MICROSECONDS);
    crowd->now_ns = clock_now_ns(&crowd->clock);
    for (int i = 0; i < ready; i++) {
        Client *client = events[i].data.ptr;
        if (client->stage == STAGE_CONNECTING && link_request_upgrade(&client->link)) {
            client->stage = STAGE_JOINING;
            watch_socket(client, EPOLL_CTL_MOD, EPOLLIN);
        } else if (!link_read(&client->link, &handler, client)) {
            drop(client);
        }
    }
    if (crowd->next_round_ns <= crowd->now_ns) {
        crowd->next_round_ns = crowd->now_ns + MILLISECOND_NS;
        do_what_is_due(crowd);
    }
}

bool crowd_has_joined(const Crowd *crowd) {
    return crowd->started == crowd->count && crowd->joining == 0;
}

// A client that gets nothing must not improve the figures by its silence.
static void count_what_is_overdue(Client *client) {
    Crowd *crowd = client->crowd;
    int64_t overdue = number_max(0, crowd->generation - GENERATIONS_IN_FLIGHT - client->generation);
    crowd->tally.missed_frames += overdue;
    client->generation += overdue;
    for (int64_t i = 0; i < crowd->config.editors; i++) {
        const Editor *editor = &crowd->editors[i];
        int64_t late = client->edits_seen[i];
        while (late < editor->edits &&
               editor->sent_ns[(late + 1) % PLACES] < crowd->now_ns - SECOND_NS)
            late++;
        time_edits_up_to(client, i, late);
    }
}

static void print_count(const char *name, int64_t count) {
    printf(",\"%s\":%" PRId64, name, count);
}

static void print_histogram(const char *name, const Histogram *histogram) {
    printf(",\"%s\":{\"count\":%" PRId64 ",\"p50\":%.1f,\"p99\":%.1f,\"max\":%.1f}", name,
           histogram->count, histogram_percentile_ms(histogram, 50),
           histogram_percentile_ms(histogram, 99), histogram_percentile_ms(histogram, 100));
}

void crowd_report(Crowd *crowd) {
    Tally *tally = &crowd->tally;
    int64_t present = 0, frames = 0, fewest = -1, most = 0;
    for (int64_t i = 0; i < crowd->count; i++) {
        Client *client = &crowd->clients[i];
        present += client->stage == STAGE_JOINED;
        if (client->stage == STAGE_JOINED && is_watcher(client)) {
            count_what_is_overdue(client);
            fewest = fewest < 0 ? client->frames : number_min(fewest, client->frames);
            most = number_max(most, client->frames);
        }
        frames += client->frames;
        client->frames = 0;
    }
    print_count("present", present);
    print_count("dropped", tally->dropped);
    print_count("errors", tally->errors);
    print_count("errands", tally->errands);
    print_count("messages", tally->messages);
    print_count("bytes", tally->bytes);
    print_count("generations", crowd->generation - tally->first_generation);
    print_count("frames", frames);
    print_count("missedFrames", tally->missed_frames);
    print_count("fewestFrames", fewest);
    print_count("mostFrames", most);
    print_histogram("joinMs", &tally->joins);
    print_histogram("editMs", &tally->edits);
    print_histogram("replyMs", &tally->replies);
    memset(tally, 0, sizeof *tally);
    tally->first_generation = crowd->generation;
}

Crowd *crowd_create(const CrowdConfig *config) {
    const int64_t counts[KIND_COUNT] = {config->editors, config->panners, config->probes,
                                        config->stalled, config->viewers};
    Crowd *crowd = memory_alloc(sizeof *crowd);
    crowd->config = *config;
    crowd->clock = clock_system();
    crowd->random.state = config->first_source;
    crowd->epoll = epoll_create1(0);
    crowd->editors = memory_alloc((config->editors + 1) * sizeof(Editor));
    size_t capacity = 0;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        crowd->clients =
            memory_reserve(crowd->clients, &capacity, crowd->count + counts[kind], sizeof(Client));
        for (int64_t i = 0; i < counts[kind]; i++) {
            int64_t *edits_seen = memory_alloc((config->editors + 1) * sizeof(int64_t));
            crowd->clients[crowd->count++] =
                (Client){.crowd = crowd, .kind = kind, .edits_seen = edits_seen};
        }
    }
    return crowd;
}

void crowd_destroy(Crowd *crowd) {
    for (int64_t i = 0; i < crowd->count; i++) {
        leave(&crowd->clients[i], false);
        free(crowd->clients[i].edits_seen);
    }
    close(crowd->epoll);
    free(crowd->clients);
    free(crowd->editors);
    free(crowd);
}
