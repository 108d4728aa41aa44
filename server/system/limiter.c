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
// A bucket counts whole nanoseconds. A budget is read this much ahead, so as to lose no cell by
// that.
#define ROUNDING_NS 10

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
    [METER_TIMELAPSES] = {"too many timelapses come", 1},
};

static const MeterRow BUDGET_ROW = {"the budget is too low for so many cells", ADDRESS_RATE_FACTOR};

typedef struct Account {
    Bucket buckets[METER_COUNT];
    int64_t held[GAUGE_COUNT];
} Account;

typedef struct BoardAccount {
    CellBudget budget;
    int64_t color_until_ns[COLOR_COUNT]; // so long does a removal in each colour count
} BoardAccount;

typedef struct BoardKey {
    char board[(BOARD_NAME_SIZE + 7) / 8 * 8];
    Address group;
} BoardKey;

// Accounts of one kind, which are dropped once they are as good as new.
typedef struct Table {
    Map accounts;
    size_t account_bytes;
    bool (*free_if_idle)(void *account, void *now_ns);
    size_t adds_to_sweep;
} Table;

struct Limiter {
    Clock clock;
    Rate rates[METER_COUNT];
    int64_t capacities[GAUGE_COUNT]; // 0 for no limit

    pthread_mutex_t mutex;
    Table by_address; // of Accounts, by address group
    Table by_board;   // of BoardAccounts, by BoardKey
    int64_t totals[GAUGE_COUNT];
    Account overflow; // shared by all the addresses that the table has no room for
};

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

static int count_colors(const BoardAccount *account, int64_t now_ns) {
    int count = 0;
    for (int color = 0; color < COLOR_COUNT; color++)
        count += account->color_until_ns[color] > now_ns;
    return count;
}

static bool free_if_idle_at_board(void *value, void *now_ns) {
    BoardAccount *account = value;
    if (!bucket_is_full(&account->budget.bucket, *(int64_t *)now_ns) ||
        count_colors(account, *(int64_t *)now_ns) > 0)
        return false;
    free(account);
    return true;
}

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
    rates[METER_TIMELAPSES] = TIMELAPSE_RATE;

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
    capacities[GAUGE_TIMELAPSES] = MAX_TIMELAPSES_PER_ADDRESS;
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
    limiter->by_address = (Table){map_make(sizeof(Address)), sizeof(Account), free_if_idle, 0};
    limiter->by_board =
        (Table){map_make(sizeof(BoardKey)), sizeof(BoardAccount), free_if_idle_at_board, 0};
    return limiter;
}

void limiter_destroy(Limiter *limiter) {
    if (!limiter)
        return;
    map_free_with_values(&limiter->by_address.accounts);
    map_free_with_values(&limiter->by_board.accounts);
    pthread_mutex_destroy(&limiter->mutex);
    free(limiter);
}

Rate limiter_rate(const Limiter *limiter, Meter meter) {
    return limiter->rates[meter];
}

// Accounts. The mutex is held.

// Adds it if need be, unless the table has `limit` accounts: then NULL.
static void *find_in_table(Table *table, const void *key, size_t limit, const Clock *clock) {
    void *account = map_get(&table->accounts, key);
    if (account)
        return account;
    if (table->adds_to_sweep-- == 0) {
        int64_t now_ns = clock_now_ns(clock);
        map_remove_if(&table->accounts, table->free_if_idle, &now_ns);
        table->adds_to_sweep = table->accounts.count + MIN_SWEPT_ACCOUNTS;
    }
    if (table->accounts.count >= limit)
        return NULL;
    account = memory_alloc(table->account_bytes);
    map_put(&table->accounts, key, account);
    return account;
}

// What is held must be counted exactly, and is bounded by the connections. Rates are not.
static Account *find_account(Limiter *limiter, Address address, bool may_overflow) {
    Address group = address_group(address);
    size_t limit = may_overflow ? MAX_METERED_ACCOUNTS : SIZE_MAX;
    Account *account = find_in_table(&limiter->by_address, &group, limit, &limiter->clock);
    return account ? account : &limiter->overflow;
}

// Other boards leave half of the room to the main one. Those for whom there is none share the
// board's account for the unknown address.
static BoardAccount *find_board_account(Limiter *limiter, const char *board, Address address) {
    BoardKey key = {.group = address_group(address)};
    snprintf(key.board, sizeof key.board, "%s", board);
    size_t limit = key.board[0] ? MAX_METERED_ACCOUNTS / 2 : MAX_METERED_ACCOUNTS;
    BoardAccount *account = find_in_table(&limiter->by_board, &key, limit, &limiter->clock);
    key.group = (Address){0};
    return account ? account : find_in_table(&limiter->by_board, &key, SIZE_MAX, &limiter->clock);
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

// Budgets

static Bucket *bucket_of(CellBudget *budget, Rate rate) {
    if (budget->rate.per_second != rate.per_second || budget->rate.burst != rate.burst)
        *budget = (CellBudget){.rate = rate};
    return &budget->bucket;
}

static Funds open_budget(Limiter *limiter, BoardPayer payer) {
    pthread_mutex_lock(&limiter->mutex);
    return (Funds){
        .row = &BUDGET_ROW,
        .own = payer.own ? bucket_of(payer.own, payer.rate) : NULL,
        .shared =
            bucket_of(&find_board_account(limiter, payer.board, payer.address)->budget, payer.rate),
        .own_rate = payer.rate,
        .shared_rate = rate_times(payer.rate, BUDGET_ROW.address_factor),
        .now_ns = clock_now_ns(&limiter->clock),
    };
}

int64_t limiter_budget_left(Limiter *limiter, BoardPayer payer) {
    Funds funds = open_budget(limiter, payer);
    funds.now_ns += ROUNDING_NS;
    double own = funds.own ? bucket_level(funds.own, payer.rate, funds.now_ns) : payer.rate.burst;
    double shared = bucket_level(funds.shared, funds.shared_rate, funds.now_ns);
    close_funds(limiter);
    return (int64_t)fmin(own, shared);
}

bool limiter_check_budget(Limiter *limiter, BoardPayer payer, int64_t cells, Error *error) {
    Funds funds = open_budget(limiter, payer);
    funds.now_ns += ROUNDING_NS;
    bool affordable = can_afford(&funds, (double)cells, error);
    close_funds(limiter);
    return affordable;
}

void limiter_charge_budget(Limiter *limiter, BoardPayer payer, int64_t cells) {
    Funds funds = open_budget(limiter, payer);
    spend(&funds, (double)cells);
    close_funds(limiter);
}

// Colours

bool limiter_has_color(Limiter *limiter, const char *board, const Player *player) {
    pthread_mutex_lock(&limiter->mutex);
    const BoardAccount *account = find_board_account(limiter, board, player->address);
    int64_t now_ns = clock_now_ns(&limiter->clock);
    bool has = account->color_until_ns[player->color] > now_ns ||
               count_colors(account, now_ns) < MAX_COLORS_PER_ADDRESS;
    pthread_mutex_unlock(&limiter->mutex);
    return has;
}

void limiter_use_color(Limiter *limiter, const char *board, const Player *player) {
    pthread_mutex_lock(&limiter->mutex);
    find_board_account(limiter, board, player->address)->color_until_ns[player->color] =
        clock_now_ns(&limiter->clock) + (int64_t)DAY_SECONDS * SECOND_NS;
    pthread_mutex_unlock(&limiter->mutex);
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
