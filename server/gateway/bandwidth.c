// Sharing the bandwidth fairly.
#include "gateway/bandwidth.h"

#include "base/memory.h"
#include "system/limits.h"

#include <math.h>
#include <stdlib.h>

#define PAYMENT_INTERVAL_NS (5 * MILLISECOND_NS)
// A client may owe what an equal share would pay off in this time.
#define CREDIT_SECONDS 0.25
// The common debt comes first, but never takes all of a payment, nor piles up.
#define COMMON_PART 0.5
#define MOST_COMMON_SECONDS 0.5

enum {
    FULL_PACE = 4,
    SLOW_PACE = 1,
};

// Bytes and messages are limited each by itself. A message counts as BYTES_PER_MESSAGE in its own
// unit, so that one rate serves both.
typedef enum Unit {
    UNIT_BYTES,
    UNIT_MESSAGES,
    UNIT_COUNT,
} Unit;

typedef struct Balance {
    double debts[UNIT_COUNT];
    Share *share;
    int pace;
    bool waiting;
} Balance;

struct Bandwidth {
    double bytes_per_second;
    Balance *balances; // side by side, since each payment visits them all
    size_t count, capacity;
    size_t waiting_count;
    int64_t debtors_paces[UNIT_COUNT]; // summed
    double unspent[UNIT_COUNT];
    double common_debt; // in bytes
    int64_t paid_ns, woke_ns;
};

Bandwidth *bandwidth_create(size_t bytes_per_second) {
    Bandwidth *bandwidth = memory_alloc(sizeof *bandwidth);
    bandwidth->bytes_per_second = (double)bytes_per_second;
    return bandwidth;
}

void bandwidth_destroy(Bandwidth *bandwidth) {
    free(bandwidth->balances);
    free(bandwidth);
}

// Balances

static void set_debt(Bandwidth *bandwidth, Balance *balance, Unit unit, double debt) {
    bandwidth->debtors_paces[unit] -= balance->debts[unit] > 0 ? balance->pace : 0;
    bandwidth->debtors_paces[unit] += debt > 0 ? balance->pace : 0;
    balance->debts[unit] = debt;
}

static void set_waiting(Bandwidth *bandwidth, Balance *balance, bool waiting) {
    bandwidth->waiting_count -= balance->waiting;
    bandwidth->waiting_count += waiting;
    balance->waiting = waiting;
}

static bool owes_much(const Bandwidth *bandwidth, const Balance *balance) {
    double credit = bandwidth->bytes_per_second * CREDIT_SECONDS / (double)bandwidth->count;
    return balance->debts[UNIT_BYTES] > credit || balance->debts[UNIT_MESSAGES] > credit;
}

void bandwidth_join(Bandwidth *bandwidth, Share *share, void *owner) {
    bandwidth->balances = memory_reserve(bandwidth->balances, &bandwidth->capacity,
                                         bandwidth->count + 1, sizeof(Balance));
    *share = (Share){.owner = owner, .balance = bandwidth->count++};
    bandwidth->balances[share->balance] = (Balance){.share = share, .pace = FULL_PACE};
}

double bandwidth_leave(Bandwidth *bandwidth, Share *share) {
    Balance *balance = &bandwidth->balances[share->balance];
    double owed = bandwidth_holds_back(bandwidth, share) ? balance->debts[UNIT_BYTES] : 0;
    for (Unit unit = 0; unit < UNIT_COUNT; unit++)
        set_debt(bandwidth, balance, unit, 0);
    set_waiting(bandwidth, balance, false);
    *balance = bandwidth->balances[--bandwidth->count];
    balance->share->balance = share->balance;
    return owed;
}

void bandwidth_set_giving_way(Bandwidth *bandwidth, const Share *share, bool gives_way) {
    if (bandwidth->bytes_per_second == 0)
        return;
    Balance *balance = &bandwidth->balances[share->balance];
    int pace = gives_way ? SLOW_PACE : FULL_PACE;
    for (Unit unit = 0; unit < UNIT_COUNT; unit++)
        if (balance->debts[unit] > 0)
            bandwidth->debtors_paces[unit] += pace - balance->pace;
    balance->pace = pace;
}

// Paying off

// Gives each debtor its part of the amount, and returns what those who owed less have left.
static double share_out(Bandwidth *bandwidth, Unit unit, double amount) {
    double per_pace = amount / (double)bandwidth->debtors_paces[unit];
    double left = 0;
    for (size_t i = 0; i < bandwidth->count; i++) {
        Balance *balance = &bandwidth->balances[i];
        double debt = balance->debts[unit];
        double part = per_pace * balance->pace;
        if (debt > part) {
            balance->debts[unit] = debt - part;
        } else if (debt > 0) {
            left += part - debt;
            set_debt(bandwidth, balance, unit, 0);
        }
    }
    return left;
}

static double earned_in(const Bandwidth *bandwidth, int64_t duration_ns) {
    return bandwidth->bytes_per_second * (double)duration_ns / SECOND_NS;
}

// A small remainder is kept for next time, which saves a pass. With no debts nothing is kept.
static void pay_debtors(Bandwidth *bandwidth, Unit unit, double amount) {
    amount += bandwidth->unspent[unit];
    double small = earned_in(bandwidth, PAYMENT_INTERVAL_NS) / 4;
    while (bandwidth->debtors_paces[unit] > 0 && amount > small)
        amount = share_out(bandwidth, unit, amount);
    bandwidth->unspent[unit] = bandwidth->debtors_paces[unit] > 0 ? amount : 0;
}

static void pay_if_due(Bandwidth *bandwidth, int64_t now_ns) {
    if (now_ns - bandwidth->paid_ns < PAYMENT_INTERVAL_NS)
        return;
    double earned = earned_in(bandwidth, now_ns - bandwidth->paid_ns);
    double common = fmin(bandwidth->common_debt, earned * COMMON_PART);
    bandwidth->paid_ns = now_ns;
    bandwidth->common_debt -= common;
    pay_debtors(bandwidth, UNIT_BYTES, earned - common);
    pay_debtors(bandwidth, UNIT_MESSAGES, earned);
}

// Spending

bool bandwidth_holds_back(const Bandwidth *bandwidth, const Share *share) {
    return bandwidth->bytes_per_second > 0 &&
           owes_much(bandwidth, &bandwidth->balances[share->balance]);
}

bool bandwidth_ask(Bandwidth *bandwidth, const Share *share, int64_t now_ns) {
    if (bandwidth->bytes_per_second == 0)
        return true;
    pay_if_due(bandwidth, now_ns);
    Balance *balance = &bandwidth->balances[share->balance];
    set_waiting(bandwidth, balance, owes_much(bandwidth, balance));
    return !balance->waiting;
}

void bandwidth_charge(Bandwidth *bandwidth, const Share *share, double bytes, int64_t now_ns) {
    if (bandwidth->bytes_per_second == 0)
        return;
    pay_if_due(bandwidth, now_ns);
    Balance *balance = &bandwidth->balances[share->balance];
    set_debt(bandwidth, balance, UNIT_BYTES, balance->debts[UNIT_BYTES] + bytes);
    set_debt(bandwidth, balance, UNIT_MESSAGES, balance->debts[UNIT_MESSAGES] + BYTES_PER_MESSAGE);
}

void bandwidth_charge_all(Bandwidth *bandwidth, double bytes) {
    bandwidth->common_debt =
        fmin(bandwidth->common_debt + bytes, bandwidth->bytes_per_second * MOST_COMMON_SECONDS);
}

// Waiting

int64_t bandwidth_deadline_ns(const Bandwidth *bandwidth) {
    return bandwidth->waiting_count > 0 ? bandwidth->woke_ns + PAYMENT_INTERVAL_NS : NEVER_NS;
}

void bandwidth_wake_waiting(Bandwidth *bandwidth, int64_t now_ns, void (*wake)(void *owner)) {
    if (now_ns < bandwidth_deadline_ns(bandwidth))
        return;
    bandwidth->woke_ns = now_ns;
    pay_if_due(bandwidth, now_ns);
    for (size_t i = 0; i < bandwidth->count; i++) {
        Balance *balance = &bandwidth->balances[i];
        if (balance->waiting && !owes_much(bandwidth, balance)) {
            set_waiting(bandwidth, balance, false);
            wake(balance->share->owner);
        }
    }
}
