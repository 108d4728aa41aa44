// The meter's accounts and their buckets.
#include "board/meter.h"

#include "base/bucket.h"
#include "base/map.h"
#include "base/memory.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdlib.h>

#define MIN_SWEPT_ACCOUNTS 1024
#define PAUSE_RATE ((Rate){EXPORTED_CHUNKS_PER_SECOND, MAX_EXPORT_CHUNKS})

typedef enum Spending {
    SPENDING_EDITS,
    SPENDING_READING,
    SPENDING_COUNT,
} Spending;

typedef struct Account {
    Bucket buckets[SPENDING_COUNT];
} Account;

typedef struct Ledger {
    Map accounts;
    size_t sweep_at_count;
    Account overflow; // shared by all for whom there is no room
} Ledger;

struct Meter {
    Clock clock;
    Rate rates[SPENDING_COUNT];
    Ledger players, addresses;
    Bucket pauses;
};

// The two buckets that a command draws on.
typedef struct Purse {
    Bucket *player; // NULL over plain HTTP
    Bucket *address;
    Rate rate;
    int64_t now_ns;
} Purse;

Meter *meter_create(double cell_rate, Clock clock) {
    Meter *meter = memory_alloc(sizeof *meter);
    meter->clock = clock;
    meter->rates[SPENDING_EDITS] = (Rate){cell_rate, cell_rate * EDIT_BURST_SECONDS};
    meter->rates[SPENDING_READING] = (Rate){READING_PER_SECOND, READING_BURST};
    meter->players.accounts = map_make(sizeof(int64_t));
    meter->addresses.accounts = map_make(sizeof(Address));
    return meter;
}

void meter_destroy(Meter *meter) {
    map_free_with_values(&meter->players.accounts);
    map_free_with_values(&meter->addresses.accounts);
    free(meter);
}

static bool is_free(const Meter *meter, const Command *command) {
    return command->role == ROLE_ADMIN || meter->rates[SPENDING_EDITS].per_second == 0;
}

static bool drop_if_paid_up(void *value, void *context) {
    Account *account = value;
    for (int i = 0; i < SPENDING_COUNT; i++)
        if (!bucket_is_full(&account->buckets[i], *(int64_t *)context))
            return false;
    free(account);
    return true;
}

static Account *find_account(Ledger *ledger, const void *key, int64_t now_ns) {
    Account *account = map_get(&ledger->accounts, key);
    if (account)
        return account;
    // Counting those turned away too brings a sweep round even when the ledger is full.
    if (ledger->sweep_at_count <= ledger->accounts.count) {
        map_remove_if(&ledger->accounts, drop_if_paid_up, &now_ns);
        ledger->sweep_at_count = 2 * ledger->accounts.count + MIN_SWEPT_ACCOUNTS;
    }
    if (ledger->accounts.count >= MAX_METERED_ACCOUNTS) {
        ledger->sweep_at_count--;
        return &ledger->overflow;
    }
    account = memory_alloc(sizeof *account);
    map_put(&ledger->accounts, key, account);
    return account;
}

static Purse find_purse(Meter *meter, const Command *command, Spending spending) {
    int64_t now_ns = clock_now_ns(&meter->clock);
    Address group = address_group(command->player.address);
    Purse purse = {NULL, &find_account(&meter->addresses, &group, now_ns)->buckets[spending],
                   meter->rates[spending], now_ns};
    if (command->player.id)
        purse.player =
            &find_account(&meter->players, &command->player.id, now_ns)->buckets[spending];
    return purse;
}

static bool refuse(Error *error, const char *what, const char *whose, int64_t wait_ns) {
    int64_t wait_ms = (wait_ns + MILLISECOND_NS - 1) / MILLISECOND_NS;
    return error_set(error, ERROR_RATE_LIMITED, "too much %s%s; try again in %" PRId64 " ms", what,
                     whose, wait_ms);
}

static bool can_afford(const Purse *purse, double cost, const char *what, Error *error) {
    int64_t own_ns =
        purse->player ? bucket_wait_ns(purse->player, purse->rate, cost, purse->now_ns) : 0;
    int64_t shared_ns = bucket_wait_ns(purse->address, rate_times(purse->rate, ADDRESS_RATE_FACTOR),
                                       cost, purse->now_ns);
    if (shared_ns > own_ns)
        return refuse(error, what, " from your address", shared_ns);
    return own_ns == 0 || refuse(error, what, "", own_ns);
}

static void spend(const Purse *purse, double cost) {
    if (purse->player)
        bucket_charge(purse->player, purse->rate, cost, purse->now_ns);
    bucket_charge(purse->address, rate_times(purse->rate, ADDRESS_RATE_FACTOR), cost,
                  purse->now_ns);
}

int64_t meter_edit_limit(const Meter *meter, const Command *command) {
    double burst = meter->rates[SPENDING_EDITS].burst;
    return is_free(meter, command) || burst > (double)LARGEST_WHOLE_NUMBER ? INT64_MAX
                                                                           : (int64_t)burst;
}

bool meter_pay_for_edit(Meter *meter, const Command *command, int64_t cost, Error *error) {
    if (is_free(meter, command))
        return true;
    Purse purse = find_purse(meter, command, SPENDING_EDITS);
    if (!can_afford(&purse, (double)cost, "editing", error))
        return false;
    spend(&purse, (double)cost);
    return true;
}

bool meter_may_read(Meter *meter, const Command *command, Error *error) {
    if (is_free(meter, command))
        return true;
    Purse purse = find_purse(meter, command, SPENDING_READING);
    return can_afford(&purse, 1, "work asked of the server", error);
}

bool meter_may_pause(Meter *meter, const Command *command, Error *error) {
    int64_t wait_ns = bucket_wait_ns(&meter->pauses, PAUSE_RATE, 1, clock_now_ns(&meter->clock));
    return is_free(meter, command) || wait_ns == 0 ||
           refuse(error, "exporting", " from this board", wait_ns);
}

void meter_charge_reading(Meter *meter, const Command *command, int64_t price, int64_t spent_ns) {
    if (is_free(meter, command))
        return;
    Purse purse = find_purse(meter, command, SPENDING_READING);
    spend(&purse, (double)price + (double)spent_ns / 1000);
}

void meter_charge_pause(Meter *meter, const Command *command, int64_t chunks) {
    if (!is_free(meter, command))
        bucket_charge(&meter->pauses, PAUSE_RATE, (double)chunks, clock_now_ns(&meter->clock));
}
