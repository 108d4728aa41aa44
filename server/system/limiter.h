// The limiter: the process's one table of what each address, or IPv6 /64, has spent and holds.
//
// An entry outlasts the address's connections until its rates have recovered, so reconnecting gains
// nothing. Any thread may call these. Exempting admins is left to the callers.
#pragma once

#include "base/bucket.h"
#include "base/error.h"
#include "protocol/records.h"
#include "system/clock.h"

typedef struct Limiter Limiter;

// What is spent, and comes back with time.
typedef enum Meter {
    // These hold for each client, and for its address at a multiple.
    METER_REQUESTS,
    METER_BYTES,
    METER_CHAT,
    METER_EDITS,   // in cells, plus EDIT_COST_PER_CHUNK for each chunk
    METER_READING, // in about a microsecond of work
    METER_STUDY,   // the same, of work that no edit should have to wait for
    // These hold for the address alone.
    METER_WRONG_TOKENS,
    METER_JOURNAL, // in bytes
    METER_MEMORY,  // in bytes added to the world
    METER_BOARDS,  // that are created
    METER_SANDBOXES,
    METER_TIMELAPSES, // in microseconds of work
    METER_COUNT,
} Meter;

// What is held, and given back.
typedef enum Gauge {
    GAUGE_CONNECTIONS,
    GAUGE_HTTP_SOCKETS,
    GAUGE_QUEUED_BYTES,  // of requests that a board has yet to answer
    GAUGE_WATCHED_ZONES, // by large views
    GAUGE_THIN_VIEWS,
    GAUGE_STUDIES,
    GAUGE_TIMELAPSES,
    GAUGE_COUNT,
} Gauge;

// The flags of `serve` that these follow from. 0 turns a rate or a count off, with those that
// follow from it.
typedef struct LimiterConfig {
    Clock clock;
    double request_rate;
    double cell_rate;
    size_t max_per_address;
    size_t max_memory_bytes;
    size_t max_history_bytes;
} LimiterConfig;

Limiter *limiter_create(const LimiterConfig *config);
void limiter_destroy(Limiter *limiter);

typedef struct Payer {
    Address address;
    Bucket *own; // the client's bucket for the meter, which the caller keeps; or NULL
} Payer;

// That of one client, or of the address where there is no other.
Rate limiter_rate(const Limiter *limiter, Meter meter);

// Fails with ERROR_RATE_LIMITED unless the payer can afford the cost. A cost above the burst takes
// a full bucket.
bool limiter_check(Limiter *limiter, Meter meter, Payer payer, double cost, Error *error);
// Into debt, if need be.
void limiter_charge(Limiter *limiter, Meter meter, Payer payer, double cost);
// Checks, and charges if that passes.
bool limiter_take(Limiter *limiter, Meter meter, Payer payer, double cost, Error *error);
// Charges as much of the cost as the address has left.
void limiter_drain(Limiter *limiter, Meter meter, Address address, double cost);

// A board's own limits. Its addresses' accounts are kept here, so that they outlast its sleep.

// Starts as {0}. It is full again whenever it is used at another rate than the last time.
typedef struct CellBudget {
    Rate rate;
    Bucket bucket;
} CellBudget;

typedef struct BoardPayer {
    const char *board; // its name; empty for the main board
    Address address;
    Rate rate;       // of one player's budget, in cells. The address has a multiple.
    CellBudget *own; // the player's, which the caller keeps; or NULL
} BoardPayer;

// The most cells that limiter_check_budget() would pass now.
int64_t limiter_budget_left(Limiter *limiter, BoardPayer payer);
// As limiter_check().
bool limiter_check_budget(Limiter *limiter, BoardPayer payer, int64_t cells, Error *error);
// `cells` is negative to give back.
void limiter_charge_budget(Limiter *limiter, BoardPayer payer, int64_t cells);

// Whether the player's address would have used at most MAX_COLORS_PER_ADDRESS in a day, with
// theirs.
bool limiter_has_color(Limiter *limiter, const char *board, const Player *player);
void limiter_use_color(Limiter *limiter, const char *board, const Player *player);

// `change` is negative to give back.
void limiter_hold(Limiter *limiter, Gauge gauge, Address address, int64_t change);
// Whether the address would be within its limit with that much more.
bool limiter_has_room(Limiter *limiter, Gauge gauge, Address address, int64_t more);
// What all addresses hold together.
int64_t limiter_total(Limiter *limiter, Gauge gauge);
