// A bus over NATS, with these subjects under lifeboard.SITE:
//
//   server          packets for the server
//   relay.ADDRESS   packets for one relay
//   claim           the claims of servers, which is how they learn of each other
//
// The user of the bus touches only two queues. A thread of our own connects, publishes and
// reconnects, and what is sent while there is no connection is dropped.
#include "link/nats.h"

#include "base/memory.h"
#include "link/claim.h"
#include "link/nats_client.h"
#include "link/packet_queue.h"
#include "system/limits.h"
#include "system/secret.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MIN_PACKET_BYTES KIB
#define OPEN_WAIT_NS (2 * SECOND_NS)
#define RETRY_NS (200 * MILLISECOND_NS)
#define REFUSED_RETRY_NS (2 * SECOND_NS)
#define CLAIM_INTERVAL_NS SECOND_NS
#define OBJECTION_WAIT_NS (500 * MILLISECOND_NS)

enum {
    SUBJECT_SIZE = MAX_NATS_SITE_BYTES + 64,
    FLUSH_MS = 1000,
    LAST_FLUSH_MS = 300,
    CLOSE_WAIT_SECONDS = 1,
};

typedef enum State {
    STATE_NEW,
    STATE_CONNECTED,
    STATE_UNREACHABLE,
    STATE_REFUSED,
    STATE_YIELDED, // the site, to another server, for good
} State;

struct NatsBus {
    // The settings are copies, since the thread may outlast nats_bus_close().
    char **urls;
    size_t url_count;
    char site[MAX_NATS_SITE_BYTES + 1];
    char claim_subject[SUBJECT_SIZE];
    uint64_t address;
    Log log;

    NatsClient *client;
    NatsReceiver packets, claims;
    pthread_t thread;
    Wakeup *work;    // for that thread
    Wakeup *settled; // for nats_bus_open()
    atomic_size_t max_packet_bytes;
    atomic_bool is_over;           // it is closing, or has yielded
    atomic_bool is_alone;          // NATS has said that no other server listens
    _Atomic int64_t next_claim_ns; // NEVER_NS for a relay

    pthread_mutex_t mutex; // for the rest
    Notify notify;
    PacketQueue inbox, outbox;
    Claim claim;
    State state;
    bool is_open;  // nats_bus_open() has succeeded, so a refusal goes to the log
    Error refusal; // until then
};

static int64_t now_ns(void) {
    Clock clock = clock_system();
    return clock_now_ns(&clock);
}

static void wake_thread(const NatsBus *nats) {
    notify_call(wakeup_notify(nats->work));
}

static void format_subject(const NatsBus *nats, uint64_t address, char subject[SUBJECT_SIZE]) {
    if (address == SERVER_ADDRESS)
        snprintf(subject, SUBJECT_SIZE, "lifeboard.%s.server", nats->site);
    else
        snprintf(subject, SUBJECT_SIZE, "lifeboard.%s.relay.%016" PRIx64, nats->site, address);
}

// The mutex is held. `news` is the line for the log.
static void change_state(NatsBus *nats, State state, const char *news) {
    if (state == nats->state || nats->is_over)
        return;
    if (state == STATE_CONNECTED)
        log_write(&nats->log, LOG_LEVEL_INFO, "%s", news);
    else if (state == STATE_UNREACHABLE)
        log_write(&nats->log, LOG_LEVEL_WARNING, "%s; trying again until it answers", news);
    else if (nats->is_open)
        log_write(&nats->log, LOG_LEVEL_ERROR, "%s", news);
    else
        error_format(&nats->refusal, ERROR_FORBIDDEN, "%s", news);
    nats->state = state;
    if (state == STATE_YIELDED)
        nats->is_over = true;
    packet_queue_clear(&nats->outbox);
    notify_call(wakeup_notify(nats->settled));
}

static void set_state(NatsBus *nats, State state, const char *news) {
    pthread_mutex_lock(&nats->mutex);
    change_state(nats, state, news);
    pthread_mutex_unlock(&nats->mutex);
}

static void send_packet(void *context, uint64_t to, Buffer packet) {
    NatsBus *nats = context;
    pthread_mutex_lock(&nats->mutex);
    if (nats->state == STATE_CONNECTED)
        packet_queue_push(&nats->outbox, to, packet);
    else
        buffer_free(&packet);
    pthread_mutex_unlock(&nats->mutex);
    wake_thread(nats);
}

static bool pop_packet(NatsBus *nats, PacketQueue *queue, uint64_t *to, Buffer *packet) {
    pthread_mutex_lock(&nats->mutex);
    bool found = packet_queue_pop(queue, to, packet);
    pthread_mutex_unlock(&nats->mutex);
    return found;
}

static bool receive_packet(void *context, Buffer *packet) {
    NatsBus *nats = context;
    return pop_packet(nats, &nats->inbox, &(uint64_t){0}, packet);
}

static size_t max_packet_bytes(void *context) {
    return ((NatsBus *)context)->max_packet_bytes;
}

Bus nats_bus(NatsBus *nats) {
    return (Bus){nats, nats->address, send_packet, receive_packet, max_packet_bytes};
}

static void on_packet(void *context, const char *bytes, size_t length) {
    NatsBus *nats = context;
    Buffer packet = {0};
    buffer_append(&packet, bytes, length);
    pthread_mutex_lock(&nats->mutex);
    packet_queue_push(&nats->inbox, nats->address, packet);
    notify_call(nats->notify);
    pthread_mutex_unlock(&nats->mutex);
}

static void on_claim(void *context, const char *bytes, size_t length) {
    NatsBus *nats = context;
    Claim rival;
    if (!claim_parse(bytes, length, &rival))
        return;
    pthread_mutex_lock(&nats->mutex);
    if (claim_beats(rival, nats->claim)) {
        Error error;
        error_format(&error, ERROR_CONFLICT,
                     "the site \"%s\" already has a server on this NATS%s; stop that one, or start "
                     "this one with another --nats-site",
                     nats->site, nats->is_open ? ", so relays no longer get these boards" : "");
        change_state(nats, STATE_YIELDED, error.message);
    }
    pthread_mutex_unlock(&nats->mutex);
    nats->next_claim_ns = AT_ONCE_NS;
    wake_thread(nats);
}

static void on_claim_unheard(void *context) {
    NatsBus *nats = context;
    nats->is_alone = true;
    wake_thread(nats);
}

// A claim answers each weaker one. It is also repeated, for a server that could not hear it, as
// when a cluster was split.
static void claim_if_due(NatsBus *nats) {
    if (now_ns() < nats->next_claim_ns)
        return;
    nats->next_claim_ns = now_ns() + CLAIM_INTERVAL_NS;
    char text[CLAIM_TEXT_SIZE];
    pthread_mutex_lock(&nats->mutex);
    claim_format(nats->claim, text);
    pthread_mutex_unlock(&nats->mutex);
    if (!nats->is_over)
        nats_client_publish(nats->client, nats->claim_subject, nats->claim_subject, text,
                            strlen(text));
}

// Each server subscribes before it speaks, so of two that come together at least one hears the
// other. The wait runs out if those who listen are weaker, paused or no servers.
static bool claim_site(NatsBus *nats, Error *error) {
    nats->is_alone = false;
    nats->next_claim_ns = AT_ONCE_NS;
    if (!nats_client_subscribe(nats->client, nats->claim_subject, &nats->claims, error))
        return false;
    claim_if_due(nats);
    if (!nats_client_flush(nats->client, FLUSH_MS, error))
        return false;
    int64_t end_ns = now_ns() + OBJECTION_WAIT_NS;
    while (!nats->is_alone && !nats->is_over && now_ns() < end_ns) {
        wakeup_wait(nats->work, end_ns - now_ns());
        claim_if_due(nats);
    }
    return !nats->is_over || error_set(error, ERROR_CANCELLED, "the bus is closed");
}

static bool connect_to(NatsBus *nats, const char *url, Error *error) {
    if (!nats_client_connect(nats->client, url, error))
        return false;
    size_t max_payload = nats_client_max_payload(nats->client);
    if (max_payload < MIN_PACKET_BYTES)
        return error_set(error, ERROR_UNSUPPORTED,
                         "cannot use NATS at %s; its max_payload must be at least %zu",
                         nats_url_host(url), MIN_PACKET_BYTES);
    nats->max_packet_bytes = max_payload;

    char subject[SUBJECT_SIZE];
    format_subject(nats, nats->address, subject);
    return (nats->address != SERVER_ADDRESS || claim_site(nats, error)) &&
           nats_client_subscribe(nats->client, subject, &nats->packets, error) &&
           nats_client_flush(nats->client, FLUSH_MS, error);
}

// Tries each URL once, from a random one on, so that relays spread over a cluster. Returns the one
// that took us, or NULL. A refusal says more than a server that is down.
static const char *connect_to_any(NatsBus *nats, Error *error) {
    size_t first = secret_make_seed() % nats->url_count;
    *error = (Error){.code = ERROR_NOT_FOUND};
    for (size_t i = 0; i < nats->url_count && !nats->is_over; i++) {
        const char *url = nats->urls[(first + i) % nats->url_count];
        if (connect_to(nats, url, error->code == ERROR_NOT_FOUND ? error : &(Error){0}))
            return url;
        nats_client_disconnect(nats->client);
    }
    return NULL;
}

static bool publish_next(NatsBus *nats) {
    uint64_t to;
    Buffer packet;
    if (!pop_packet(nats, &nats->outbox, &to, &packet))
        return false;
    char subject[SUBJECT_SIZE];
    format_subject(nats, to, subject);
    nats_client_publish(nats->client, subject, NULL, packet.data, packet.length);
    buffer_free(&packet);
    return true;
}

// Returns when the connection or the bus has ended.
static void carry_packets(NatsBus *nats) {
    Error error;
    bool is_permitted = true;
    while (!nats->is_over && nats_client_is_connected(nats->client)) {
        if (is_permitted && !nats_client_check_permissions(nats->client, &error)) {
            log_write(&nats->log, LOG_LEVEL_ERROR, "%s", error.message);
            is_permitted = false;
        }
        claim_if_due(nats);
        if (!publish_next(nats))
            wakeup_wait(nats->work, nats->next_claim_ns - now_ns());
    }
    // The library resets its socket on closing, which loses what NATS has not read yet.
    while (publish_next(nats))
        continue;
    nats_client_flush(nats->client, LAST_FLUSH_MS, &error);
}

// Connects, and stays for as long as it can. The error is why there is no connection now.
static void run_connection(NatsBus *nats, Error *error) {
    const char *url = connect_to_any(nats, error);
    if (!url)
        return;
    Buffer news = {0};
    buffer_printf(&news, "connected to NATS at %s, for the site \"%s\"", nats_url_host(url),
                  nats->site);
    set_state(nats, STATE_CONNECTED, news.data);
    buffer_free(&news);
    carry_packets(nats);
    nats_client_disconnect(nats->client);
    error_format(error, ERROR_NOT_FOUND, "lost NATS at %s", nats_url_host(url));
}

static void *run(void *context) {
    NatsBus *nats = context;
    pthread_setname_np(pthread_self(), "nats");
    while (!nats->is_over) {
        Error error;
        run_connection(nats, &error);
        bool is_refused = error.code != ERROR_NOT_FOUND;
        set_state(nats, is_refused ? STATE_REFUSED : STATE_UNREACHABLE, error.message);
        int64_t end_ns = now_ns() + (is_refused ? REFUSED_RETRY_NS : RETRY_NS);
        while (!nats->is_over && now_ns() < end_ns)
            wakeup_wait(nats->work, end_ns - now_ns());
    }
    nats_client_destroy(nats->client);
    return NULL;
}

static NatsBus *create(const NatsConfig *config) {
    const NatsSettings *settings = &config->settings;
    Clock clock = clock_system();
    NatsBus *nats = memory_alloc(sizeof *nats);
    *nats = (NatsBus){
        .urls = memory_alloc(settings->url_count * sizeof(char *)),
        .url_count = settings->url_count,
        .address = config->is_server ? SERVER_ADDRESS : secret_make_seed() | 1,
        .log = config->log,
        .packets = {on_packet, NULL, nats},
        .claims = {on_claim, on_claim_unheard, nats},
        .work = wakeup_create(),
        .settled = wakeup_create(),
        .max_packet_bytes = MIN_PACKET_BYTES,
        .next_claim_ns = NEVER_NS,
        .notify = config->notify,
        .claim = {.started_ms = (uint64_t)clock_wall_ms(&clock), .id = secret_make_seed()},
    };
    for (size_t i = 0; i < settings->url_count; i++)
        nats->urls[i] = memory_copy(settings->urls[i], strlen(settings->urls[i]));
    snprintf(nats->site, sizeof nats->site, "%s", settings->site);
    snprintf(nats->claim_subject, SUBJECT_SIZE, "lifeboard.%s.claim", settings->site);
    pthread_mutex_init(&nats->mutex, NULL);
    return nats;
}

static void destroy(NatsBus *nats) {
    packet_queue_clear(&nats->inbox);
    packet_queue_clear(&nats->outbox);
    pthread_mutex_destroy(&nats->mutex);
    wakeup_destroy(nats->work);
    wakeup_destroy(nats->settled);
    for (size_t i = 0; i < nats->url_count; i++)
        free(nats->urls[i]);
    free(nats->urls);
    free(nats);
}

static bool start_thread(NatsBus *nats, const NatsConfig *config, Error *error) {
    const char *name = config->is_server ? "lifeboard serve" : "lifeboard relay";
    nats->client = nats_client_create(&config->settings, name, wakeup_notify(nats->work), error);
    if (!nats->client)
        return false;
    int failure = pthread_create(&nats->thread, NULL, run, nats);
    if (!failure)
        return true;
    nats_client_destroy(nats->client);
    return error_set(error, ERROR_STORAGE, "cannot start a thread: %s", strerror(failure));
}

static bool await_first_try(NatsBus *nats, Error *error) {
    wakeup_wait(nats->settled, OPEN_WAIT_NS);
    pthread_mutex_lock(&nats->mutex);
    if (nats->state == STATE_NEW)
        change_state(nats, STATE_UNREACHABLE, "cannot reach NATS yet");
    *error = nats->refusal;
    nats->is_open = nats->claim.is_serving = error->code == ERROR_NONE;
    pthread_mutex_unlock(&nats->mutex);
    return error->code == ERROR_NONE;
}

NatsBus *nats_bus_open(const NatsConfig *config, Error *error) {
    if (!nats_settings_check_files(&config->settings, error))
        return NULL;
    NatsBus *nats = create(config);
    if (!start_thread(nats, config, error))
        destroy(nats);
    else if (!await_first_try(nats, error))
        nats_bus_close(nats);
    else
        return nats;
    return NULL;
}

void nats_bus_close(NatsBus *nats) {
    if (!nats)
        return;
    pthread_mutex_lock(&nats->mutex);
    nats->notify = (Notify){0};
    nats->is_over = true;
    pthread_mutex_unlock(&nats->mutex);
    wake_thread(nats);

    // A TLS handshake or the look-up of a name has no time limit. A thread that is stuck in one is
    // left its memory, since the process is about to end.
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += CLOSE_WAIT_SECONDS;
    if (pthread_timedjoin_np(nats->thread, NULL, &until) == 0)
        destroy(nats);
    else
        pthread_detach(nats->thread);
}
