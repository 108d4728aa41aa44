// The stored card, with what the board last looked like.
#pragma once

#include "channel/card.h"
#include "store/sql.h"

typedef struct StoredCard {
    Card card;
    Picture thumbnail; // owned
    size_t world_bytes;
} StoredCard;

void cards_put(Sql *sql, const StoredCard *stored);
// It checks the row itself, so any connection will do. A missing card is damage.
void cards_read(Sql *sql, StoredCard *stored);
