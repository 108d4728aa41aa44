// The hub's state, and what its files ask of each other. Private to hub/.
//
// Only hub_disconnect() frees a connection. Everything else that ends one marks it as closing, so
// any of these functions may be called while walking the list of connections.
#pragma once

#include "hub/bandwidth.h"
#include "hub/door.h"
#include "hub/hub.h"
#include "hub/outbox.h"
#include "protocol/ack.h"

typedef enum CloseCode {
    CLOSE_SHUTDOWN = 1001,
    CLOSE_ABUSE = 1008,
    CLOSE_TOO_LARGE = 1009,
    CLOSE_TOO_SLOW = 1013,
    CLOSE_KICKED = 4001,
    CLOSE_BANNED = 4003,
} CloseCode;

typedef struct Follower Follower;

struct Connection {
    TAILQ_ENTRY(Connection) link;
    int64_t id;
    void *socket; // NULL once it has gone
    int64_t connected_ns;

    // Who it is
    Address address;
    bool address_banned;
    KnownPlayer *player;
    Pass pass;
    Role role;

    // What comes in
    Buffer partial; // a message, until its last piece
    int64_t partial_since_ns;
    Bucket requests, bytes, refusals;
    size_t commands_waiting;
    size_t waiting_bytes;
    bool paused;
    int64_t moderations_sent, moderations_answered;
    STAILQ_HEAD(, Follower) followers;

    // What goes out
    Feed feed;
    bool is_sprawling;     // its asked view, or the one still watched for it
    int64_t held_zones;    // of its large views, as counted for its address
    int64_t unshown_zones; // of those, while it has yet to be shown them
    bool is_wide;          // its watched view
    Outbox outbox;
    Message sending;
    bool sending_frame;
    size_t unsent_bytes; // its part of the hub's count
    size_t frame_cost;   // of the last, so far
    size_t watch_cost;   // yet to be charged
    Share share;
    bool in_line;
    TAILQ_ENTRY(Connection) line_link;
    int64_t write_asked_ns; // 0 unless the transport owes it a hub_next_output()

    // The end
    CloseCode close_code; // 0 while it is open
    char close_reason[124];
    int64_t hang_up_ns;
};

typedef struct Counters {
    int64_t received_bytes;
    int64_t sent_bytes;
    int64_t sent_messages;
    int64_t skipped_frames;
    int64_t refusals[ERROR_CODE_COUNT];
    int64_t refused_connections;
    int64_t dropped_connections;
} Counters;

// A plain HTTP request that waits for the board's export.
typedef struct Download {
    LIST_ENTRY(Download) link;
    int64_t connection;
    void *socket;
} Download;

typedef struct Rota {
    Connection *next_viewer; // NULL between rounds
    int64_t last_viewer_id;  // so that newcomers cannot draw the round out
    bool is_for_frame;
    size_t viewers_since_long_write;
    TAILQ_HEAD(, Connection) line;
} Rota;

struct Hub {
    HubConfig config;
    Transport transport;
    int64_t now_ns; // read once for each call from outside

    TAILQ_HEAD(, Connection) connections;
    Map connections_by_id;
    int64_t last_connection_id;
    LIST_HEAD(, Download) downloads;
    Players players;
    Door door;

    // The board, as of its last event
    Status status;
    SharedText *status_text; // NULL until someone needs it
    int64_t seq, seq_at_frame;
    Mirror mirror;
    int64_t rest_ends_ns; // NEVER_NS unless resting views must wait
    int64_t dear_work;    // of the last frame that was dear
    int64_t overview_serial;
    Buffer overview_map;

    Presence presence;
    Rota rota;
    Bandwidth bandwidth;
    Message spare_message; // most leave in one fragment, so one message's memory serves them all
    Bucket board_chat;
    Bucket logged_closes;
    size_t sprawling_count, wide_count; // of the connections
    int64_t unshown_zones;
    size_t partial_bytes;
    size_t waiting_bytes;
    size_t unsent_bytes;
    Buffer received; // the last message that came in one piece
    int64_t sweep_ns;
    Counters counters;
};

// NOLINTBEGIN(bugprone-macro-parentheses): `each` is the name being declared
#define FOR_EACH_CONNECTION(hub, each)                                                             \
    for (Connection *each = TAILQ_FIRST(&(hub)->connections); each; each = TAILQ_NEXT(each, link))
// NOLINTEND(bugprone-macro-parentheses)

static inline void hub_read_clock(Hub *hub) {
    hub->now_ns = clock_now_ns(&hub->config.clock);
}

// connection.c: beginning and ending.

// Sends what is ready, then the close. Nothing more is read.
void connection_close(Hub *hub, Connection *connection, CloseCode code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
void connection_leave_player(Hub *hub, Connection *connection);
// Works out its role anew, and returns whether that changed.
bool connection_update_role(Hub *hub, Connection *connection);
void connection_end_view(Hub *hub, Connection *connection);
// After its asked or its watched view has changed.
void connection_recount_view(Hub *hub, Connection *connection);

// intake.c: from bytes to requests.

void intake_drop_partial(Hub *hub, Connection *connection);
// Pauses reading while the connection has much unanswered, and resumes it.
void intake_apply_backpressure(Hub *hub, Connection *connection);

// requests.c and moderation.c: what the hub does with each. False leaves the refusal to the caller.

bool requests_handle(Hub *hub, Connection *connection, Request *request, Error *error);

bool moderation_list(Hub *hub, Connection *admin, Request *request, Error *error);
bool moderation_kick(Hub *hub, Connection *admin, Request *request, Error *error);
bool moderation_ban(Hub *hub, Connection *admin, Request *request, Error *error);
bool moderation_invite(Hub *hub, Connection *admin, Request *request, Error *error);
// Puts into effect what the board has now stored.
void moderation_apply(Hub *hub, Command *command);
// A wrong token is charged to the address, and logged.
bool moderation_check_token(Hub *hub, Address address, const char *token, Pass *pass, Error *error);
// The pass's role, or the guests' if that is higher.
Role moderation_role_of(const Hub *hub, Pass pass);
void moderation_update_roles(Hub *hub);
void moderation_close_banned(Hub *hub, Connection *connection);

// order.c: keeps the hub's own answers from passing the moderation that was asked before them.

// Takes the request over, and returns true, if it must wait.
bool order_defer(Connection *connection, Request *request);
void order_note_sent(Connection *connection, RequestType type);
void order_note_answered(Hub *hub, Connection *connection, RequestType type);
// Does those that still wait, for a connection that is going.
void order_flush(Hub *hub, Connection *connection);

// commands.c: to the board and back.

// False if the board has too much waiting to take more from there.
bool commands_have_room(Hub *hub, Address address, Role role, Error *error);
// Takes the request over.
Command *commands_create(const Connection *connection, Request *request);
// `connection` is NULL if it has gone, or never was.
void commands_submit(Hub *hub, Connection *connection, Command *command);
void commands_watch(Hub *hub, Connection *connection, const Pan *pan);
void commands_finish(Hub *hub, Command *command);

// output.c: sending. Each takes its text over.

void output_send(Hub *hub, Connection *connection, Buffer text);
void output_refuse(Hub *hub, Connection *connection, const char *id, const Error *error);
// Unless the request has no id. It follows the first frame that reaches the mark.
void output_ack(Hub *hub, Connection *connection, const Request *request, const Ack *ack,
                FeedMark mark);
// An ack as of now, for the hub's own answers.
Ack output_make_ack(const Hub *hub);
// To all who may view, but for `except`.
void output_broadcast(Hub *hub, Buffer text, const Connection *except);
// If it may view.
void output_status(Hub *hub, Connection *connection);
// Asks the transport for a write if there is something to send.
void output_wake(Hub *hub, Connection *connection);
// The same for one whose turn in the rota's line has come.
void output_ask_to_write(Hub *hub, Connection *connection);
void output_discard(Hub *hub, Connection *connection);

// rota.c: whose turn it is.

void rota_init(Rota *rota);
// Call it while the connection is still in the hub's list.
void rota_forget(Rota *rota, Connection *connection);
// Every connection will be woken once more. After a round for a frame, the board may make the next.
void rota_begin_round(Hub *hub, bool is_for_frame);
void rota_join_line(Rota *rota, Connection *connection);
bool rota_has_work(const Rota *rota);
void rota_work(Hub *hub);

// rest.c: sparing the board the views that nobody can keep up with.

bool rest_view_is_wide(View view);
// The work that it took, in chunks read. Ask before the mirror takes its images.
int64_t rest_measure_frame(const Frame *frame);
void rest_after_frame(Hub *hub, int64_t work);
// For a connection that is part way through a frame.
void rest_if_abandoned(Hub *hub, Connection *connection);
// Whether its asked view must wait to be watched.
bool rest_holds_back(const Hub *hub, const Connection *connection);

// sweep.c: time-outs, and forgetting.

void sweep_schedule(Hub *hub);
void sweep_run(Hub *hub);

// audit.c

// Logs a request that was done, if it is an operator's or an admin's act.
void audit_log(const Hub *hub, const Player *by, const Request *request);
void audit_log_wrong_token(const Hub *hub, Address from);

// http.c

void http_finish_download(Hub *hub, Command *command);
void http_forget_downloads(Hub *hub);
