// The hub: who is connected to a board, what they may do, and what each is sent next.
//
// It knows nothing of sockets. A transport hands it bytes, and asks for a connection's output only
// when that can be written, so nothing stale is ever queued. All calls come from one thread.
#pragma once

#include "board/board.h"

typedef struct Hub Hub;
typedef struct Connection Connection;

typedef struct HubConfig {
    Board *board; // outlives the hub
    Clock clock;
    Log log;
    const char *admin_token;
    Limiter *limiter; // outlives the hub
    size_t max_clients;
    size_t max_bandwidth; // bytes a second; 0 for no limit on bytes or messages
} HubConfig;

// The hub's calls to its transport. They may come during any hub call, and must not call the hub.
typedef struct Transport {
    // Asks for one hub_next_output(), when the socket can be written to.
    void (*want_write)(void *socket);
    // Stops reading from the socket, or starts again.
    void (*pause_reading)(void *socket, bool paused);
    // The socket is not taking even its close. Drop it soon, and call hub_disconnect() then.
    void (*hang_up)(void *socket);
    // Answers hub_export() with the RLE, which the transport takes over, or else with the error.
    // The other of the two is NULL.
    void (*exported)(void *socket, Buffer *rle, const Error *error);
} Transport;

// Reads the board's roster, so call it before the board runs. NULL on failure.
Hub *hub_create(const HubConfig *config, const Transport *transport, Error *error);
// Every connection has been disconnected by now.
void hub_destroy(Hub *hub);

// Takes the board's events and does what is due. Call it when the board notifies, and once the
// time that hub_deadline_ns() gives has come. Any hub call may bring that time forward.
void hub_work(Hub *hub);
int64_t hub_deadline_ns(const Hub *hub);

// Closes every connection with 1001.
void hub_shut_down(Hub *hub);

typedef enum Admission {
    ADMISSION_OK,
    ADMISSION_ADDRESS_FULL, // 429
    ADMISSION_SERVER_FULL,  // 503
} Admission;

// Whether one more connection may come from there. A refusal is counted.
Admission hub_admit(Hub *hub, Address address);
Connection *hub_connect(Hub *hub, Address address, void *socket);
// Frees the connection, whoever closed it.
void hub_disconnect(Hub *hub, Connection *connection);

// The next piece of an incoming message. The hub reassembles, limits and times them.
void hub_receive(Hub *hub, Connection *connection, const char *bytes, size_t length, bool last);

typedef enum OutputKind {
    OUTPUT_NOTHING,
    OUTPUT_FRAGMENT, // of a text message
    OUTPUT_CLOSE,
} OutputKind;

typedef struct Output {
    OutputKind kind;
    size_t length;    // of the fragment, or of the close reason (at most 123)
    bool first, last; // where the fragment stands in its message
    int close_code;
} Output;

// Writes the connection's next fragment or close reason to `bytes`, which has room for
// FRAGMENT_BYTES. It calls want_write() if there is more, and may be called unasked.
Output hub_next_output(Hub *hub, Connection *connection, char *bytes);

// Plain HTTP. `token` is the bearer token, or NULL.

// Whether they may view the board. If not, ERROR_FORBIDDEN or ERROR_RATE_LIMITED.
bool hub_authorize(Hub *hub, Address address, const char *token, Role *role, Error *error);
// Has the whole board written as RLE for someone authorized. Transport.exported() follows, perhaps
// at once, unless hub_cancel_export() comes first; that may be called at any time.
void hub_export(Hub *hub, Address address, Role role, void *socket);
void hub_cancel_export(Hub *hub, void *socket);

// False, with the reason, unless the board's thread and its store work.
bool hub_is_healthy(Hub *hub, Error *error);
// Appends the hub's and the board's metrics as Prometheus text.
void hub_write_metrics(Hub *hub, Buffer *text);
