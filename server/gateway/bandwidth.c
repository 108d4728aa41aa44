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

typedef struct Account {
    double debts[UNIT_COUNT];
    Share *share;
    int pace;
    bool waiting;
} Account;

struct Bandwidth {
    double bytes_per_second;
    Account *accounts; // side by side, since each payment visits them all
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
    free(bandwidth->accounts);
    free(bandwidth);
}

// Accounts

static void set_debt(Bandwidth *bandwidth, Account *account, Unit unit, double debt) {
    bandwidth->debtors_paces[unit] -= account->debts[unit] > 0 ? account->pace : 0;
    bandwidth->debtors_paces[unit] += debt > 0 ? account->pace : 0;
    account->debts[unit] = debt;
}

static void set_waiting(Bandwidth *bandwidth, Account *account, bool waiting) {
    bandwidth->waiting_count -= account->waiting;
    bandwidth->waiting_count += waiting;
    account->waiting = waiting;
}

static bool owes_much(const Bandwidth *bandwidth, const Account *account) {
    double credit = bandwidth->bytes_per_second * CREDIT_SECONDS / (double)bandwidth->count;
    return account->debts[UNIT_BYTES] > credit || account->debts[UNIT_MESSAGES] > credit;
}

void bandwidth_join(Bandwidth *bandwidth, Share *share, void *owner) {
    bandwidth->accounts = memory_reserve(bandwidth->accounts, &bandwidth->capacity,
                                         bandwidth->count + 1, sizeof(Account));
    *share = (Share){.owner = owner, .account = bandwidth->count++};
    bandwidth->accounts[share->account] = (Account){.share = share, .pace = FULL_PACE};
}

double bandwidth_leave(Bandwidth *bandwidth, Share *share) {
    Account *account = &bandwidth->accounts[share->account];
    double owed = bandwidth_holds_back(bandwidth, share) ? account->debts[UNIT_BYTES] : 0;
    for (Unit unit = 0; unit < UNIT_COUNT; unit++)
        set_debt(bandwidth, account, unit, 0);
    set_waiting(bandwidth, account, false);
    *account = bandwidth->accounts[--bandwidth->count];
    account->share->account = share->account;
    return owed;
}

void bandwidth_set_giving_way(Bandwidth *bandwidth, const Share *share, bool gives_way) {
    if (bandwidth->bytes_per_second == 0)
        return;
    Account *account = &bandwidth->accounts[share->account];
    int pace = gives_way ? SLOW_PACE : FULL_PACE;
    for (Unit unit = 0; unit < UNIT_COUNT; unit++)
        if (account->debts[unit] > 0)
            bandwidth->debtors_paces[unit] += pace - account->pace;
    account->pace = pace;
}

// Paying off

// Gives each debtor its part of the amount, and returns what those who owed less have left.
static double share_out(Bandwidth *bandwidth, Unit unit, double amount) {
    double per_pace = amount / (double)bandwidth->debtors_paces[unit];
    double left = 0;
    for (size_t i = 0; i < bandwidth->count; i++) {
        Account *account = &bandwidth->accounts[i];
        double debt = account->debts[unit];
        double part = per_pace * account->pace;
        if (debt > part) {
            account->debts[unit] = debt - part;
        } else if (debt > 0) {
            left += part - debt;
            set_debt(bandwidth, account, unit, 0);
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
           owes_much(bandwidth, &bandwidth->accounts[share->account]);
}

bool bandwidth_ask(Bandwidth *bandwidth, const Share *share, int64_t now_ns) {
    if (bandwidth->bytes_per_second == 0)
        return true;
    pay_if_due(bandwidth, now_ns);
    Account *account = &bandwidth->accounts[share->account];
    set_waiting(bandwidth, account, owes_much(bandwidth, account));
    return !account->waiting;
}

void bandwidth_charge(Bandwidth *bandwidth, const Share *share, double bytes, int64_t now_ns) {
    if (bandwidth->bytes_per_second == 0)
        return;
    pay_if_due(bandwidth, now_ns);
    Account *account = &bandwidth->accounts[share->account];
    set_debt(bandwidth, account, UNIT_BYTES, account->debts[UNIT_BYTES] + bytes);
    set_debt(bandwidth, account, UNIT_MESSAGES, account->debts[UNIT_MESSAGES] + BYTES_PER_MESSAGE);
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
        Account *account = &bandwidth->accounts[i];
        if (account->waiting && !owes_much(bandwidth, account)) {
            set_waiting(bandwidth, account, false);
            wake(account->share->owner);
        }
    }
}
