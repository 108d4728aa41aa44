// Adding up bytes by address.
#include "board/site/ledger.h"

#include "base/memory.h"

#include <stdlib.h>

Ledger ledger_make(void) {
    return (Ledger){.by_address = map_make(sizeof(Address))};
}

void ledger_free(Ledger *ledger) {
    map_free_with_values(&ledger->by_address);
}

void ledger_add(Ledger *ledger, const Card *card, int64_t change) {
    ledger->bytes += (size_t)change;
    if (change == 0 || !card_has_address(card))
        return;
    Address group = address_group(card->maker.address);
    int64_t *bytes = map_get(&ledger->by_address, &group);
    if (!bytes)
        map_put(&ledger->by_address, &group, memory_copy(&change, sizeof change));
    else if ((*bytes += change) == 0)
        free(map_remove(&ledger->by_address, &group));
}

size_t ledger_address_bytes(const Ledger *ledger, const Card *card) {
    Address group = address_group(card->maker.address);
    const int64_t *bytes = card_has_address(card) ? map_get(&ledger->by_address, &group) : NULL;
    return bytes ? (size_t)*bytes : 0;
}
