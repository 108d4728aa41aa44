// A card: what is stored of where a board came from. The main board has none.
#pragma once

#include "channel/credential.h"

#include <string.h>

typedef struct Card {
    int64_t created_ms;
    // With no id. It has a key only in the copy of a template, and no address if it was an admin.
    Player maker;
    bool is_seeded; // it began with cells that may be nowhere else
    // The maker's on the main board, whose right to create boards its owners share. Only its invite
    // is stored.
    Credential sponsor;
    // The tokens that its owners have to its copies are derived from it.
    char secret[TOKEN_SIZE];

    // In the copy of a template, and else zeros. A name would not do for the first, since another
    // board may come to have it.
    Digest template_secret;
    Digest template_token; // with which the template's owners are owners here
} Card;

// Whether the board counts against an address's limits.
static inline bool card_has_address(const Card *card) {
    return memcmp(&card->maker.address, &(Address){0}, sizeof(Address)) != 0;
}

static inline bool card_is_from(const Card *card, Address address) {
    return card_has_address(card) && address_same_group(card->maker.address, address);
}

static inline bool card_is_of_copy(const Card *card) {
    return card->maker.has_key;
}
