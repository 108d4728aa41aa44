// Sharing the bandwidth fairly.
//
// Whatever a client is sent is a debt, and the bandwidth pays all debts off at one pace. A client
// may be sent more while it owes little. So each gets what it needs, up to a level that is the same
// for all; nobody waits behind a heavier client; and what the idle leave goes to the rest.
//
// A client that gives way has its debt paid at a quarter of that pace while others owe anything.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Bytes and messages are limited each by itself. A message counts as BYTES_PER_MESSAGE in its own
// currency, so that one rate serves both.
typedef enum Currency {
    CURRENCY_BYTES,
    CURRENCY_MESSAGES,
    CURRENCY_COUNT,
} Currency;

// A client's, and it stays in one place from joining to leaving.
typedef struct Share {
    void *owner;
    size_t account;
} Share;

typedef struct Account {
    double debts[CURRENCY_COUNT];
    Share *share;
    int pace;
    bool waiting;
} Account;

typedef struct Bandwidth {
    double bytes_per_second; // 0 for no limit
    Account *accounts;       // side by side, since each payment visits them all
    size_t count, capacity;
    size_t waiting_count;
    int64_t debtors_paces[CURRENCY_COUNT]; // summed
    double unspent[CURRENCY_COUNT];
    double common_debt; // in bytes
    int64_t paid_ns, woke_ns;
} Bandwidth;

void bandwidth_init(Bandwidth *bandwidth, size_t bytes_per_second);
void bandwidth_free(Bandwidth *bandwidth);
void bandwidth_join(Bandwidth *bandwidth, Share *share, void *owner);
// Returns the bytes that it still owed, if those were enough to hold it back; else 0.
double bandwidth_leave(Bandwidth *bandwidth, Share *share);

void bandwidth_set_giving_way(Bandwidth *bandwidth, const Share *share, bool gives_way);

// Whether the client may be sent more now. If not, bandwidth_wake_waiting() will tell when.
bool bandwidth_ask(Bandwidth *bandwidth, const Share *share, int64_t now_ns);
bool bandwidth_holds_back(const Bandwidth *bandwidth, const Share *share);

void bandwidth_charge(Bandwidth *bandwidth, const Share *share, double bytes, int messages,
                      int64_t now_ns);
// For work that is no one client's.
void bandwidth_charge_all(Bandwidth *bandwidth, double bytes);

// Calls `wake` with the owner of each share that need wait no longer.
void bandwidth_wake_waiting(Bandwidth *bandwidth, int64_t now_ns,
                            void (*wake)(void *context, void *owner), void *context);
// When that is next worth calling.
int64_t bandwidth_deadline_ns(const Bandwidth *bandwidth);
