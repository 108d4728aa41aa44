// Billing: the players' buckets, and which meters each kind of work draws on.
#include "board/billing.h"

#include "base/map.h"
#include "base/memory.h"
#include "system/limits.h"

#include <stdlib.h>

#define MIN_SWEPT_ACCOUNTS 1024
#define STUDY_RETRY_NS (250 * MILLISECOND_NS)
#define PAUSE_RATE ((Rate){EXPORTED_CHUNKS_PER_SECOND, MAX_EXPORT_CHUNKS})

typedef struct PlayerAccount {
    Bucket edits, reading, study;
    CellBudget budget;
} PlayerAccount;

struct Billing {
    Limiter *limiter;
    Clock clock;
    bool is_sandbox;
    Map accounts; // by player
    size_t adds_to_sweep;
    Bucket pauses;
};

Billing *billing_create(Limiter *limiter, Clock clock, bool is_sandbox) {
    Billing *billing = memory_alloc(sizeof *billing);
    *billing = (Billing){.limiter = limiter,
                         .clock = clock,
                         .is_sandbox = is_sandbox,
                         .accounts = map_make(sizeof(int64_t))};
    return billing;
}

void billing_destroy(Billing *billing) {
    map_free_with_values(&billing->accounts);
    free(billing);
}

static bool is_free(const Billing *billing, const Command *command) {
    return command->role == ROLE_ADMIN ||
           limiter_rate(billing->limiter, METER_EDITS).per_second == 0;
}

static bool free_if_paid_up(void *value, void *now_ns) {
    PlayerAccount *account = value;
    if (!bucket_is_full(&account->edits, *(int64_t *)now_ns) ||
        !bucket_is_full(&account->reading, *(int64_t *)now_ns) ||
        !bucket_is_full(&account->study, *(int64_t *)now_ns) ||
        !bucket_is_full(&account->budget.bucket, *(int64_t *)now_ns))
        return false;
    free(account);
    return true;
}

// NULL over plain HTTP, or if there is no room. Then only their address pays.
static PlayerAccount *find_account(Billing *billing, int64_t player) {
    PlayerAccount *account = map_get(&billing->accounts, &player);
    if (account || player == 0)
        return account;
    if (billing->adds_to_sweep-- == 0) {
        int64_t now_ns = clock_now_ns(&billing->clock);
        map_remove_if(&billing->accounts, free_if_paid_up, &now_ns);
        billing->adds_to_sweep = billing->accounts.count + MIN_SWEPT_ACCOUNTS;
    }
    if (billing->accounts.count >= MAX_METERED_ACCOUNTS)
        return NULL;
    account = memory_alloc(sizeof *account);
    map_put(&billing->accounts, &player, account);
    return account;
}

static Payer as_editor(Billing *billing, const Command *command) {
    PlayerAccount *account = find_account(billing, command->player.id);
    return (Payer){command->player.address, account ? &account->edits : NULL};
}

static Payer as_reader(Billing *billing, const Command *command) {
    PlayerAccount *account = find_account(billing, command->player.id);
    return (Payer){command->player.address, account ? &account->reading : NULL};
}

static Payer as_analyst(Billing *billing, const Command *command) {
    PlayerAccount *account = find_account(billing, command->player.id);
    return (Payer){command->player.address, account ? &account->study : NULL};
}

// Edits

int64_t billing_edit_limit(const Billing *billing, const Command *command) {
    return is_free(billing, command) ? INT64_MAX
                                     : (int64_t)limiter_rate(billing->limiter, METER_EDITS).burst;
}

static bool check_memory_share(Limiter *limiter, Payer address, EditPrice price, Error *error) {
    if (!price.memory_is_short || price.memory_bytes == 0)
        return true;
    if ((double)price.memory_bytes > limiter_rate(limiter, METER_MEMORY).burst)
        return error_set(error, ERROR_TOO_LARGE,
                         "these cells would take more of the world's memory (--max-memory) than "
                         "one address may; an admin can add them");
    return limiter_check(limiter, METER_MEMORY, address, (double)price.memory_bytes, error);
}

static bool check_shares(const Billing *billing, Payer address, EditPrice price, Error *error) {
    Limiter *limiter = billing->limiter;
    return billing->is_sandbox ||
           (check_memory_share(limiter, address, price, error) &&
            limiter_check(limiter, METER_JOURNAL, address, (double)price.journal_bytes, error));
}

bool billing_check_edit(Billing *billing, const Command *command, EditPrice price, Error *error) {
    return is_free(billing, command) ||
           (check_shares(billing, (Payer){command->player.address, NULL}, price, error) &&
            limiter_check(billing->limiter, METER_EDITS, as_editor(billing, command),
                          (double)price.cost, error));
}

void billing_charge_edit(Billing *billing, const Command *command, EditPrice price) {
    if (is_free(billing, command))
        return;
    Limiter *limiter = billing->limiter;
    Address address = command->player.address;
    limiter_charge(limiter, METER_EDITS, as_editor(billing, command), (double)price.cost);
    if (billing->is_sandbox)
        return;
    limiter_charge(limiter, METER_JOURNAL, (Payer){address, NULL}, (double)price.journal_bytes);
    // What was taken while there was plenty is no debt.
    limiter_drain(limiter, METER_MEMORY, address, (double)price.memory_bytes);
}

// The board's own limits

static BoardPayer as_player(Billing *billing, const Status *status, const Command *command) {
    PlayerAccount *account = find_account(billing, command->player.id);
    double cells = (double)status->settings.budget_cells;
    Rate rate = {cells * 1000 / (double)status->settings.budget_refill_ms, cells};
    return (BoardPayer){status->board, command->player.address, rate,
                        account ? &account->budget : NULL};
}

int64_t billing_budget_left(Billing *billing, const Status *status, const Command *command) {
    return limiter_budget_left(billing->limiter, as_player(billing, status, command));
}

bool billing_check_budget(Billing *billing, const Status *status, const Command *command,
                          int64_t cells, Error *error) {
    return limiter_check_budget(billing->limiter, as_player(billing, status, command), cells,
                                error);
}

void billing_charge_budget(Billing *billing, const Status *status, const Command *command,
                           int64_t cells) {
    limiter_charge_budget(billing->limiter, as_player(billing, status, command), cells);
}

bool billing_has_color(Billing *billing, const Status *status, const Command *command) {
    return limiter_has_color(billing->limiter, status->board, &command->player);
}

void billing_use_color(Billing *billing, const Status *status, const Command *command) {
    limiter_use_color(billing->limiter, status->board, &command->player);
}

// Reading

bool billing_may_read(Billing *billing, const Command *command, Error *error) {
    return is_free(billing, command) ||
           limiter_check(billing->limiter, METER_READING, as_reader(billing, command), 1, error);
}

bool billing_may_pause(Billing *billing, const Command *command, Error *error) {
    int64_t wait_ns =
        bucket_wait_ns(&billing->pauses, PAUSE_RATE, 1, clock_now_ns(&billing->clock));
    return is_free(billing, command) || wait_ns == 0 ||
           error_rate_limited(error, wait_ns, "too much exporting from this board");
}

void billing_charge_reading(Billing *billing, const Command *command, int64_t price,
                            int64_t spent_ns) {
    if (!is_free(billing, command))
        limiter_charge(billing->limiter, METER_READING, as_reader(billing, command),
                       (double)price + (double)spent_ns / 1000);
}

void billing_charge_pause(Billing *billing, const Command *command, int64_t chunks) {
    if (!is_free(billing, command))
        bucket_charge(&billing->pauses, PAUSE_RATE, (double)chunks, clock_now_ns(&billing->clock));
}

// Studies

bool billing_may_study(Billing *billing, const Command *command, Error *error) {
    Limiter *limiter = billing->limiter;
    if (is_free(billing, command))
        return true;
    if (!limiter_has_room(limiter, GAUGE_STUDIES, command->player.address, 1) ||
        limiter_total(limiter, GAUGE_STUDIES) >= MAX_STUDIES)
        return error_rate_limited(error, STUDY_RETRY_NS,
                                  "too many forecasts and analyses are under way");
    return billing_may_read(billing, command, error) &&
           limiter_check(limiter, METER_STUDY, as_analyst(billing, command), 1, error);
}

void billing_begin_study(Billing *billing, const Command *command) {
    if (!is_free(billing, command))
        limiter_hold(billing->limiter, GAUGE_STUDIES, command->player.address, 1);
}

void billing_end_study(Billing *billing, const Command *command, int64_t price, int64_t spent_ns) {
    if (is_free(billing, command))
        return;
    limiter_hold(billing->limiter, GAUGE_STUDIES, command->player.address, -1);
    limiter_charge(billing->limiter, METER_STUDY, as_analyst(billing, command),
                   (double)price + (double)spent_ns / 1000);
}

// Timelapses

bool billing_begin_timelapse(Billing *billing, const Command *command, int64_t likely_ns,
                             Error *error) {
    Limiter *limiter = billing->limiter;
    Address address = command->player.address;
    if (is_free(billing, command))
        return true;
    if (!limiter_has_room(limiter, GAUGE_TIMELAPSES, address, 1) ||
        limiter_total(limiter, GAUGE_TIMELAPSES) >= MAX_TIMELAPSES)
        return error_rate_limited(error, BUSY_RETRY_NS, "too many timelapses are under way");
    if (!limiter_take(limiter, METER_TIMELAPSES, (Payer){address, NULL}, (double)likely_ns / 1000,
                      error))
        return false;
    limiter_hold(limiter, GAUGE_TIMELAPSES, address, 1);
    return true;
}

void billing_end_timelapse(Billing *billing, const Command *command, int64_t more_ns) {
    if (is_free(billing, command))
        return;
    Address address = command->player.address;
    limiter_hold(billing->limiter, GAUGE_TIMELAPSES, address, -1);
    limiter_charge(billing->limiter, METER_TIMELAPSES, (Payer){address, NULL},
                   (double)more_ns / 1000);
}
