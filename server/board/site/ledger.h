// A ledger: the bytes that boards take, in all and by their makers' addresses.
#pragma once

#include "base/map.h"
#include "channel/card.h"

typedef struct Ledger {
    size_t bytes;
    Map by_address;
} Ledger;

Ledger ledger_make(void);
void ledger_free(Ledger *ledger);

// `change` is negative to give back.
void ledger_add(Ledger *ledger, const Card *card, int64_t change);
// What all the boards from the card's address take, or 0 if it has none.
size_t ledger_address_bytes(const Ledger *ledger, const Card *card);
