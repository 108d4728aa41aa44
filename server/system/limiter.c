// The limiter's table, and the rates that follow from the flags.
#include "system/limiter.h"

#include "base/map.h"
#include "base/memory.h"
#include "system/limits.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define MIN_SWEPT_ACCOUNTS 1024
#define DAY_SECONDS 86400.0

typedef struct MeterRow {
    const char *excess; // begins the refusal
    double address_factor;
} MeterRow;

static const MeterRow METERS[METER_COUNT] = {
    [METER_REQUESTS] = {"too many requests", ADDRESS_RATE_FACTOR},
    [METER_BYTES] = {"too many bytes", ADDRESS_RATE_FACTOR},
    [METER_CHAT] = {"too many messages to everyone", ADDRESS_RATE_FACTOR},
    [METER_EDITS] = {"too much editing", ADDRESS_RATE_FACTOR},
    [METER_READING] = {"too much work asked of the server", ADDRESS_RATE_FACTOR},
    [METER_STUDY] = {"too many forecasts and analyses", ADDRESS_RATE_FACTOR},
    [METER_WRONG_TOKENS] = {"too many wrong tokens", 1},
    [METER_JOURNAL] = {"too much of the board's history comes", 1},
    [METER_MEMORY] = {"too many of the board's cells come", 1},
    [METER_BOARDS] = {"too many new boards come", 1},
    [METER_SANDBOXES] = {"too many new sandboxes come", 1},
};

typedef struct Account {
    Bucket buckets[METER_COUNT];
    int64_t held[GAUGE_COUNT];
} Account;

struct Limiter {
    Clock clock;
    Rate rates[METER_COUNT];
    int64_t capacities[GAUGE_COUNT]; // 0 for no limit

    pthread_mutex_t mutex;
    Map accounts; // by address group
    int64_t totals[GAUGE_COUNT];
    size_t adds_to_sweep; // until idle accounts are next dropped
    Account overflow;     // whose buckets all share for whom there is no room
};

static void set_request_rates(Rate *rates, double request_rate) {
    rates[METER_CHAT] = CHAT_RATE;
    rates[METER_WRONG_TOKENS] = WRONG_TOKEN_RATE;
    if (request_rate == 0)
        return;
    rates[METER_REQUESTS] = (Rate){request_rate, request_rate * REQUEST_BURST_SECONDS};
    rates[METER_BYTES] = rate_times(BYTE_RATE, fmax(request_rate / DEFAULT_REQUEST_RATE, 1));
}

static void set_edit_rates(Rate *rates, const LimiterConfig *config) {
    if (config->cell_rate == 0)
        return;
    // However low the rate, a toggle can be saved up for.
    rates[METER_EDITS] = (Rate){
        config->cell_rate, fmax(config->cell_rate * EDIT_BURST_SECONDS, 1 + EDIT_COST_PER_CHUNK)};
    rates[METER_READING] = (Rate){READING_PER_SECOND, READING_BURST};
    rates[METER_STUDY] = STUDY_RATE;
    rates[METER_BOARDS] = CREATION_RATE;
    rates[METER_SANDBOXES] = SANDBOX_RATE;

    double history = (double)config->max_history_bytes * ADDRESS_HISTORY_PART;
    double memory = (double)config->max_memory_bytes * ADDRESS_MEMORY_PART;
    double scale = fmax(config->cell_rate / DEFAULT_CELL_RATE, 1);
    if (history > 0)
        rates[METER_JOURNAL] = (Rate){scale * fmax(history / DAY_SECONDS, MIN_JOURNAL_PER_SECOND),
                                      fmax(history, MIN_JOURNAL_BURST)};
    rates[METER_MEMORY] = (Rate){scale * memory / DAY_SECONDS, memory};
}

static void set_capacities(int64_t *capacities, const LimiterConfig *config) {
    int64_t connections = (int64_t)config->max_per_address;
    if (config->request_rate > 0)
        capacities[GAUGE_QUEUED_BYTES] = MAX_QUEUED_BYTES_PER_ADDRESS;
    capacities[GAUGE_STUDIES] = MAX_STUDIES_PER_ADDRESS;
    if (connections == 0)
        return;
    capacities[GAUGE_CONNECTIONS] = connections;
    capacities[GAUGE_HTTP_SOCKETS] =
        number_max(connections * HTTP_SOCKETS_PER_CLIENT, MIN_HTTP_SOCKETS_PER_ADDRESS);
    capacities[GAUGE_WATCHED_ZONES] = WATCHED_ZONES_PER_ADDRESS;
    capacities[GAUGE_THIN_VIEWS] = MAX_THIN_VIEWS_PER_ADDRESS;
}

Limiter *limiter_create(const LimiterConfig *config) {
    Limiter *limiter = memory_alloc(sizeof *limiter);
    limiter->clock = config->clock;
    set_request_rates(limiter->rates, config->request_rate);
    set_edit_rates(limiter->rates, config);
    set_capacities(limiter->capacities, config);
    pthread_mutex_init(&limiter->mutex, NULL);
    limiter->accounts = map_make(sizeof(Address));
    return limiter;
}

void limiter_destroy(Limiter *limiter) {
    if (!limiter)
        return;
    map_free_with_values(&limiter->accounts);
    pthread_mutex_destroy(&limiter->mutex);
    free(limiter);
}

Rate limiter_rate(const Limiter *limiter, Meter meter) {
    return limiter->rates[meter];
}

// Accounts. The mutex is held.

static bool free_if_idle(void *value, void *now_ns) {
    Account *account = value;
    for (Gauge gauge = 0; gauge < GAUGE_COUNT; gauge++)
        if (account->held[gauge] != 0)
            return false;
    for (Meter meter = 0; meter < METER_COUNT; meter++)
        if (!bucket_is_full(&account->buckets[meter], *(int64_t *)now_ns))
            return false;
    free(account);
    return true;
}

// What is held must be counted exactly, and is bounded by the connections. Rates are not.
static Account *find_account(Limiter *limiter, Address address, bool may_overflow) {
    Address group = address_group(address);
    Account *account = map_get(&limiter->accounts, &group);
    if (account)
        return account;
    if (limiter->adds_to_sweep-- == 0) {
        int64_t now_ns = clock_now_ns(&limiter->clock);
        map_remove_if(&limiter->accounts, free_if_idle, &now_ns);
        limiter->adds_to_sweep = limiter->accounts.count + MIN_SWEPT_ACCOUNTS;
    }
    if (may_overflow && limiter->accounts.count >= MAX_METERED_ACCOUNTS)
        return &limiter->overflow;
    account = memory_alloc(sizeof *account);
    map_put(&limiter->accounts, &group, account);
    return account;
}

// Meters

// The two buckets that a payer draws on, while the mutex is held.
typedef struct Funds {
    const MeterRow *row;
    Bucket *own, *shared;
    Rate own_rate, shared_rate;
    int64_t now_ns;
} Funds;

static Funds open_funds(Limiter *limiter, Meter meter, Payer payer) {
    pthread_mutex_lock(&limiter->mutex);
    return (Funds){
        .row = &METERS[meter],
        .own = payer.own,
        .shared = &find_account(limiter, payer.address, true)->buckets[meter],
        .own_rate = limiter->rates[meter],
        .shared_rate = rate_times(limiter->rates[meter], METERS[meter].address_factor),
        .now_ns = clock_now_ns(&limiter->clock),
    };
}

static void close_funds(Limiter *limiter) {
    pthread_mutex_unlock(&limiter->mutex);
}

static int64_t wait_ns(const Bucket *bucket, Rate rate, double cost, int64_t now_ns) {
    return bucket ? bucket_wait_ns(bucket, rate, fmin(cost, rate.burst), now_ns) : 0;
}

static bool can_afford(const Funds *funds, double cost, Error *error) {
    int64_t own_ns = wait_ns(funds->own, funds->own_rate, cost, funds->now_ns);
    int64_t shared_ns = wait_ns(funds->shared, funds->shared_rate, cost, funds->now_ns);
    if (own_ns == 0 && shared_ns == 0)
        return true;
    char cause[100];
    snprintf(cause, sizeof cause, "%s%s", funds->row->excess,
             shared_ns > own_ns ? " from your address" : "");
    return error_rate_limited(error, number_max(own_ns, shared_ns), cause);
}

static void spend(const Funds *funds, double cost) {
    if (funds->own)
        bucket_charge(funds->own, funds->own_rate, cost, funds->now_ns);
    bucket_charge(funds->shared, funds->shared_rate, cost, funds->now_ns);
}

bool limiter_check(Limiter *limiter, Meter meter, Payer payer, double cost, Error *error) {
    Funds funds = open_funds(limiter, meter, payer);
    bool affordable = can_afford(&funds, cost, error);
    close_funds(limiter);
    return affordable;
}

void limiter_charge(Limiter *limiter, Meter meter, Payer payer, double cost) {
    Funds funds = open_funds(limiter, meter, payer);
    spend(&funds, cost);
    close_funds(limiter);
}

bool limiter_take(Limiter *limiter, Meter meter, Payer payer, double cost, Error *error) {
    Funds funds = open_funds(limiter, meter, payer);
    bool affordable = can_afford(&funds, cost, error);
    if (affordable)
        spend(&funds, cost);
    close_funds(limiter);
    return affordable;
}

void limiter_drain(Limiter *limiter, Meter meter, Address address, double cost) {
    Funds funds = open_funds(limiter, meter, (Payer){address, NULL});
    spend(&funds, fmin(cost, bucket_level(funds.shared, funds.shared_rate, funds.now_ns)));
    close_funds(limiter);
}

// Gauges

void limiter_hold(Limiter *limiter, Gauge gauge, Address address, int64_t change) {
    if (change == 0)
        return;
    pthread_mutex_lock(&limiter->mutex);
    find_account(limiter, address, false)->held[gauge] += change;
    limiter->totals[gauge] += change;
    pthread_mutex_unlock(&limiter->mutex);
}

bool limiter_has_room(Limiter *limiter, Gauge gauge, Address address, int64_t more) {
    pthread_mutex_lock(&limiter->mutex);
    int64_t held = find_account(limiter, address, true)->held[gauge];
    pthread_mutex_unlock(&limiter->mutex);
    return limiter->capacities[gauge] == 0 || held + more <= limiter->capacities[gauge];
}

int64_t limiter_total(Limiter *limiter, Gauge gauge) {
    pthread_mutex_lock(&limiter->mutex);
    int64_t total = limiter->totals[gauge];
    pthread_mutex_unlock(&limiter->mutex);
    return total;
}
