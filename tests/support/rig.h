// A rig: a real site and gateway, with a fake clock and clients in place of sockets.
//
// Requests are written with ' for ", as printf formats.
#pragma once

#include "gateway/gateway.h"
#include "relay/origin.h"
#include "relay/relay.h"
#include "support/screen.h"
#include "support/wire.h"

#define RIG_TOKEN "short-admin-token"

typedef struct Rig Rig;

typedef struct Client {
    Rig *rig;
    Gateway *gateway;       // that it came in by
    Connection *connection; // NULL once it has closed
    int64_t player;
    int close_code; // -1 after a hang-up
    char close_reason[124];

    // Set by the test
    bool stalled;            // takes no output
    bool reports_drawn;      // answers each packed frame
    bool ignores_messages;   // only counts them, which is much faster
    size_t bytes_per_second; // of its link; 0 for no limit
    // Called once each message has been taken in.
    void (*observe)(void *observer, struct Client *client, const cJSON *message);
    void *observer;

    Screen screen;
    cJSON *messages; // every one but the frames
    cJSON *last_frame;
    int64_t message_count;
    int64_t last_message_ns;
    size_t received_bytes;

    bool wants_write, paused, hanging_up;
    Buffer incoming;
    int64_t link_free_ns;
    int64_t unreported_frame;
    int64_t last_id;
} Client;

typedef struct RigRelay {
    Limiter *limiter;
    Relay *relay;
    Gateway *gateway;
} RigRelay;

struct Rig {
    int64_t now_ns, work_ns;
    Limiter *limiter;
    Credentials *credentials;
    Site *site;
    Room *room;        // the main board's
    const char *board; // the name of the one that clients join, or NULL for that
    Direct *direct;
    Gateway *gateway;

    // If it has relays. Each has the address on the wire that is one more than its index.
    Wire *wire;
    Origin *origin;
    RigRelay relays[MAX_RIG_RELAYS];
    size_t relay_count;
    Gateway *entrance;     // that clients join, or NULL for each relay in turn, or else the server
    bool ignores_messages; // for the clients that join, from their welcome on

    Client **clients;
    size_t client_count, client_capacity;
    char *log_text;
    size_t log_length;
    FILE *log;
    Buffer fetched;
};

// The server's defaults, for a test to change. With LIFEBOARD_RELAY set, they have two relays.
typedef struct RigConfig {
    LimiterConfig limits; // but for what `board` says
    BoardConfig board;    // the main one
    SiteConfig site;      // for the other boards, which need the main one's folder
    size_t max_clients, max_bandwidth;
    TokenFile token_file;
    int64_t start_ns; // added to its clocks, so that a restart can come after a stop
    size_t relay_count;
    uint64_t wire_seed;
    int64_t work_ns; // that passes at each reading of the clock, so that work takes time
} RigConfig;

RigConfig rig_defaults(void);
// With no rates and no limit on bandwidth.
RigConfig rig_unlimited(void);
Rig *rig_create(RigConfig config);
void rig_destroy(Rig *rig);

// Lets that much time pass. With 0 it does what is due now.
void rig_run(Rig *rig, int64_t duration_ns);

// 10.x.y.z, for that number.
Address rig_address(int number);
Client *rig_connect(Rig *rig, Address address);
// From an address of its own.
Client *rig_guest(Rig *rig);
Client *rig_admin(Rig *rig);

// Asks as an HTTP route does. Sooner or later `answer` gets the body, or "ok" for an empty one, or
// the error's code.
void rig_query(Rig *rig, Query query, const char *token, Buffer *answer);
// The same, with a wait. The text lasts until the next call.
const char *rig_fetch(Rig *rig, Query query, const char *token);

void client_disconnect(Client *client);
// Disconnects it, and frees it and all its messages.
void client_destroy(Client *client);

// Sends the bytes as they are.
void client_send_bytes(Client *client, const char *bytes, size_t length, bool last);
// These take an object's fields, without the braces. The second adds an id, and returns it.
void client_send(Client *client, const char *format, ...) __attribute__((format(printf, 2, 3)));
int64_t client_post(Client *client, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Runs the rig until the reply comes. It is the client's; NULL if the connection closed first.
const cJSON *client_ask(Client *client, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// NULL if it has not come.
const cJSON *client_find_reply(const Client *client, int64_t id);
const cJSON *client_find_last(const Client *client, const char *type);
int client_count_messages(const Client *client, const char *type);

// "ack", an error's code, or "closed" for NULL.
const char *outcome_of(const cJSON *reply);
