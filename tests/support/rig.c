// A rig: a real site and gateway, with a fake clock and clients in place of sockets.
#include "support/rig.h"

#include "base/memory.h"
#include "system/limits.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define BUSY_STEP_NS (MILLISECOND_NS / 4) // passes while the board has more to do at once
#define LONGEST_ASK_NS (30 * SECOND_NS)

// The clock and the transport

static int64_t read_now_ns(void *context) {
    Rig *rig = context;
    return rig->now_ns += rig->work_ns;
}

static int64_t read_wall_ms(void *rig) {
    return 1700000000000 + read_now_ns(rig) / MILLISECOND_NS;
}

static void want_write(void *client) {
    ((Client *)client)->wants_write = true;
}

static void pause_reading(void *client, bool paused) {
    ((Client *)client)->paused = paused;
}

static void hang_up(void *client) {
    ((Client *)client)->hanging_up = true;
}

static const Transport TRANSPORT = {want_write, pause_reading, hang_up};

// The rig

RigConfig rig_defaults(void) {
    return (RigConfig){
        .limits = {.request_rate = 100, .cell_rate = 20000, .max_per_address = 256},
        .board = {.threads = 1,
                  .max_memory_bytes = 256 * MIB,
                  .max_history_bytes = GIB,
                  .guests = ABSENT,
                  .interval_ms = 250},
        .max_clients = 10000,
        .max_bandwidth = 50000000,
        .relay_count = getenv("LIFEBOARD_RELAY") ? 2 : 0,
    };
}

RigConfig rig_unlimited(void) {
    RigConfig config = rig_defaults();
    config.limits = (LimiterConfig){0};
    config.max_bandwidth = 0;
    return config;
}

static Gateway *create_gateway(const RigConfig *config, Backend backend, Limiter *limiter) {
    return gateway_create(&(GatewayConfig){backend, limiter, &TRANSPORT, config->site.clock,
                                           config->site.log, config->max_clients,
                                           config->max_bandwidth});
}

static void create_relays(Rig *rig, const RigConfig *config) {
    Clock clock = config->site.clock;
    Log log = config->site.log;
    rig->wire = wire_create(clock, config->wire_seed);
    rig->origin =
        origin_create(&(OriginConfig){wire_bus(rig->wire, SERVER_ADDRESS), rig->site, rig->direct,
                                      rig->limiter, clock, log, config->wire_seed});
    while (rig->relay_count < config->relay_count) {
        RigRelay *each = &rig->relays[rig->relay_count++];
        each->limiter = limiter_create(&config->limits);
        each->relay =
            relay_create(&(RelayConfig){wire_bus(rig->wire, rig->relay_count), each->limiter, clock,
                                        log, config->max_bandwidth});
        each->gateway = create_gateway(config, relay_backend(each->relay), each->limiter);
    }
    rig_run(rig, 0);
}

static void destroy_relays(Rig *rig) {
    for (RigRelay *each = rig->relays; each < rig->relays + rig->relay_count; each++) {
        gateway_destroy(each->gateway);
        relay_destroy(each->relay);
        limiter_destroy(each->limiter);
    }
    origin_destroy(rig->origin);
    wire_destroy(rig->wire);
}

Rig *rig_create(RigConfig config) {
    Rig *rig = memory_alloc(sizeof *rig);
    rig->now_ns = SECOND_NS + config.start_ns;
    rig->work_ns = config.work_ns;
    rig->log = open_memstream(&rig->log_text, &rig->log_length);
    fflush(rig->log);
    Clock clock = {read_now_ns, read_wall_ms, rig};
    Log log = {.stream = rig->log, .level = LOG_LEVEL_INFO};
    config.limits.clock = clock;
    config.limits.max_memory_bytes = config.board.max_memory_bytes;
    config.limits.max_history_bytes = config.board.max_history_bytes;
    rig->limiter = limiter_create(&config.limits);
    rig->credentials = credentials_create(rig->limiter, log);
    credentials_set_admin_token(rig->credentials, RIG_TOKEN, config.token_file);
    SiteConfig *site = &config.site;
    site->folder = config.board.folder;
    site->clock = clock;
    site->log = log;
    site->limiter = rig->limiter;
    site->credentials = rig->credentials;
    site->max_bandwidth = config.max_bandwidth;
    rig->site = site_open(site, config.board, &(bool){false}, &(Error){0});
    assert(rig->site);
    rig->room = hosted_room(site_main_board(rig->site));

    rig->direct = direct_create(rig->site, rig->limiter, clock);
    rig->gateway = create_gateway(&config, direct_backend(rig->direct), rig->limiter);
    if (config.relay_count)
        create_relays(rig, &config);
    return rig;
}

static void free_client(Client *client) {
    screen_free(&client->screen);
    cJSON_Delete(client->messages);
    cJSON_Delete(client->last_frame);
    buffer_free(&client->incoming);
    free(client);
}

void rig_destroy(Rig *rig) {
    for (size_t i = 0; i < rig->client_count; i++)
        client_disconnect(rig->clients[i]);
    if (rig->wire)
        destroy_relays(rig);
    gateway_destroy(rig->gateway);
    direct_destroy(rig->direct);
    buffer_free(&rig->fetched);
    site_destroy(rig->site);
    credentials_destroy(rig->credentials);
    limiter_destroy(rig->limiter);
    for (size_t i = 0; i < rig->client_count; i++)
        free_client(rig->clients[i]);
    free(rig->clients);
    fclose(rig->log);
    free(rig->log_text);
    free(rig);
}

static void keep_message(Client *client, cJSON *message) {
    const char *type = json_text(message, "type");
    if (strcmp(type, "snapshot") != 0 && strcmp(type, "diff") != 0) {
        const cJSON *you = cJSON_GetObjectItemCaseSensitive(message, "you");
        client->player = you ? json_integer(you, "id") : client->player;
        cJSON_AddItemToArray(client->messages, message);
        return;
    }
    screen_apply(&client->screen, message);
    cJSON_Delete(client->last_frame);
    client->last_frame = message;
    if (client->reports_drawn && cJSON_HasObjectItem(message, "frame"))
        client->unreported_frame = json_integer(message, "frame");
}

static void take_message(Client *client) {
    cJSON *message = cJSON_ParseWithOpts(client->incoming.data, NULL, true);
    keep_message(client, message);
    if (client->observe)
        client->observe(client->observer, client, message);
}

static void take_output(Client *client) {
    static char bytes[FRAGMENT_BYTES];
    Rig *rig = client->rig;
    client->wants_write = false;
    Output output = gateway_next_output(client->connection, bytes);
    if (output.kind == OUTPUT_CLOSE) {
        client->close_code = output.close_code;
        memcpy(client->close_reason, bytes, output.length);
        client_disconnect(client);
    }
    if (output.kind != OUTPUT_FRAGMENT)
        return;

    client->received_bytes += output.length;
    if (client->bytes_per_second)
        client->link_free_ns =
            rig->now_ns + (int64_t)output.length * SECOND_NS / (int64_t)client->bytes_per_second;
    assert(client->ignores_messages || output.first == (client->incoming.length == 0));
    if (!client->ignores_messages)
        buffer_append(&client->incoming, bytes, output.length);
    if (!output.last)
        return;
    client->message_count++;
    client->last_message_ns = rig->now_ns;
    if (!client->ignores_messages)
        take_message(client);
    buffer_truncate(&client->incoming, 0);
}

static bool is_paused(const Rig *rig, size_t relay) {
    return wire_faults(rig->wire)->is_paused[relay + 1];
}

static bool is_at_paused_relay(const Client *client) {
    for (size_t i = 0; i < client->rig->relay_count; i++)
        if (client->rig->relays[i].gateway == client->gateway)
            return is_paused(client->rig, i);
    return false;
}

// Returns when the client next has something to do.
static int64_t serve_client(Client *client) {
    if (client->hanging_up && client->connection) {
        client->close_code = -1;
        client_disconnect(client);
    }
    if (!client->connection || client->stalled || is_at_paused_relay(client) ||
        !(client->wants_write || client->unreported_frame))
        return NEVER_NS;
    if (client->link_free_ns > client->rig->now_ns)
        return client->link_free_ns;
    if (client->unreported_frame)
        client_send(client, "'type':'drawn','frame':%" PRId64, client->unreported_frame);
    client->unreported_frame = 0;
    if (client->wants_write)
        take_output(client);
    return client->rig->now_ns;
}

// Returns when the gateways next have something to do.
static int64_t gateways_deadline_ns(const Rig *rig) {
    int64_t due_ns = gateway_deadline_ns(rig->gateway);
    if (!rig->wire)
        return due_ns;
    for (size_t i = 0; i < rig->relay_count; i++)
        if (!is_paused(rig, i))
            due_ns = number_min(due_ns, gateway_deadline_ns(rig->relays[i].gateway));
    return number_min(due_ns,
                      number_min(origin_deadline_ns(rig->origin), wire_deadline_ns(rig->wire)));
}

// Does all that is due now, and returns when more will be.
static int64_t settle(Rig *rig) {
    for (;;) {
        int64_t board_ns = number_max(site_run_boards(rig->site), rig->now_ns + BUSY_STEP_NS);
        gateway_work(rig->gateway);
        if (rig->origin)
            origin_work(rig->origin);
        for (size_t i = 0; i < rig->relay_count; i++)
            if (!is_paused(rig, i))
                gateway_work(rig->relays[i].gateway);
        int64_t clients_ns = NEVER_NS;
        for (size_t i = 0; i < rig->client_count; i++)
            clients_ns = number_min(clients_ns, serve_client(rig->clients[i]));
        int64_t due_ns = number_min(clients_ns, gateways_deadline_ns(rig));
        if (due_ns > rig->now_ns)
            return number_min(board_ns, due_ns);
    }
}

void rig_run(Rig *rig, int64_t duration_ns) {
    int64_t end_ns = rig->now_ns + duration_ns;
    for (;;) {
        settle(rig); // the room's last work may have given the board more
        int64_t next_ns = settle(rig);
        if (rig->now_ns >= end_ns)
            return;
        rig->now_ns = number_min(number_max(next_ns, rig->now_ns + 1), end_ns);
    }
}

// Clients

Address rig_address(int number) {
    return (Address){
        {[10] = 0xFF, 0xFF, 10, (uint8_t)(number >> 16), (uint8_t)(number >> 8), (uint8_t)number}};
}

static Gateway *find_entrance(const Rig *rig) {
    if (rig->entrance)
        return rig->entrance;
    return rig->relay_count ? rig->relays[rig->client_count % rig->relay_count].gateway
                            : rig->gateway;
}

static void take_answer(void *answer, Buffer *body, const Error *error) {
    if (body && body->length)
        buffer_append(answer, body->data, body->length);
    else
        buffer_append_text(answer, body ? "ok" : error_code_name(error->code));
}

void rig_query(Rig *rig, Query query, const char *token, Buffer *answer) {
    gateway_ask(find_entrance(rig), &query, token, (Asker){take_answer, answer});
}

const char *rig_fetch(Rig *rig, Query query, const char *token) {
    buffer_free(&rig->fetched);
    rig_query(rig, query, token, &rig->fetched);
    for (int64_t end_ns = rig->now_ns + LONGEST_ASK_NS; !rig->fetched.data;
         rig_run(rig, MILLISECOND_NS))
        assert(rig->now_ns < end_ns);
    return rig->fetched.data;
}

Client *rig_connect(Rig *rig, Address address) {
    Client *client = memory_alloc(sizeof *client);
    *client = (Client){.rig = rig,
                       .ignores_messages = rig->ignores_messages,
                       .screen = screen_make(),
                       .messages = cJSON_CreateArray()};
    rig->clients = memory_reserve(rig->clients, &rig->client_capacity, rig->client_count + 1,
                                  sizeof(Client *));
    rig->clients[rig->client_count++] = client;
    Gateway *gateway = client->gateway = find_entrance(rig);
    const char *board = rig->board ? rig->board : "";
    assert(gateway_is_reachable(gateway) && !gateway_lacks_board(gateway, board));
    client->connection = gateway_connect(gateway, board, address, client);
    if (gateway != rig->gateway)
        rig_run(rig, 0);
    while (client->wants_write && client->connection)
        take_output(client);
    return client;
}

Client *rig_guest(Rig *rig) {
    return rig_connect(rig, rig_address(1000 + (int)rig->client_count));
}

Client *rig_admin(Rig *rig) {
    Client *admin = rig_guest(rig);
    const cJSON *reply = client_ask(admin, "'type':'auth','token':'" RIG_TOKEN "'");
    assert(strcmp(outcome_of(reply), "ack") == 0);
    return admin;
}

// So that on a sound wire the server takes things in the order in which a test does them.
static void pass_on(const Client *client) {
    if (client->gateway == client->rig->gateway || is_at_paused_relay(client))
        return;
    gateway_work(client->gateway);
    origin_work(client->rig->origin);
}

void client_disconnect(Client *client) {
    if (!client->connection)
        return;
    gateway_disconnect(client->connection);
    client->connection = NULL;
    pass_on(client);
}

void client_destroy(Client *client) {
    Rig *rig = client->rig;
    client_disconnect(client);
    Client **slot = rig->clients;
    while (*slot != client)
        slot++;
    *slot = rig->clients[--rig->client_count];
    free_client(client);
}

void client_send_bytes(Client *client, const char *bytes, size_t length, bool last) {
    if (!client->connection)
        return;
    gateway_receive(client->connection, bytes, length, last);
    pass_on(client);
}

__attribute__((format(printf, 3, 0))) static void
send_fields(Client *client, int64_t id, const char *format, va_list arguments) {
    char *fields;
    int length = vasprintf(&fields, format, arguments);
    assert(length >= 0);
    for (char *quote = fields; (quote = strchr(quote, '\''));)
        *quote = '"';
    Buffer text = {0};
    if (id)
        buffer_printf(&text, "{\"id\":%" PRId64 ",%s}", id, fields);
    else
        buffer_printf(&text, "{%s}", fields);
    client_send_bytes(client, text.data, text.length, true);
    buffer_free(&text);
    free(fields);
}

void client_send(Client *client, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    send_fields(client, 0, format, arguments);
    va_end(arguments);
}

int64_t client_post(Client *client, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    send_fields(client, ++client->last_id, format, arguments);
    va_end(arguments);
    return client->last_id;
}

const cJSON *client_ask(Client *client, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    send_fields(client, ++client->last_id, format, arguments);
    va_end(arguments);

    int64_t end_ns = client->rig->now_ns + LONGEST_ASK_NS;
    rig_run(client->rig, 0);
    while (client->connection && !client_find_reply(client, client->last_id)) {
        assert(client->rig->now_ns < end_ns);
        rig_run(client->rig, MILLISECOND_NS);
    }
    return client_find_reply(client, client->last_id);
}

static bool has_type(const cJSON *message, const char *type) {
    return strcmp(json_text(message, "type"), type) == 0;
}

// Walks the messages from the newest: cJSON keeps the last item as the first one's `prev`.
static const cJSON *earlier(const Client *client, const cJSON *message) {
    const cJSON *first = client->messages->child;
    if (!first || message == first)
        return NULL;
    return message ? message->prev : first->prev;
}

const cJSON *client_find_reply(const Client *client, int64_t id) {
    const cJSON *message = NULL;
    while ((message = earlier(client, message)))
        if (cJSON_GetNumberValue(cJSON_GetObjectItem(message, "id")) == (double)id &&
            !has_type(message, "progress"))
            break;
    return message;
}

const cJSON *client_find_last(const Client *client, const char *type) {
    const cJSON *message = earlier(client, NULL);
    while (message && !has_type(message, type))
        message = earlier(client, message);
    return message;
}

int client_count_messages(const Client *client, const char *type) {
    int count = 0;
    for (const cJSON *message = client->messages->child; message; message = message->next)
        count += has_type(message, type);
    return count;
}

const char *outcome_of(const cJSON *reply) {
    if (!reply)
        return "closed";
    return has_type(reply, "ack") ? "ack" : json_text(reply, "code");
}
