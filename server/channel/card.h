// A card: what is stored of where a board came from. The main board has none.
#pragma once

#include "channel/credential.h"

#include <string.h>

// It begins the name of every archive, and of no other board.
#define ARCHIVE_PREFIX "archive-"

static inline bool board_name_is_of_archive(const char *name) {
    return strncmp(name, ARCHIVE_PREFIX, strlen(ARCHIVE_PREFIX)) == 0;
}

// Which season of which board, its source, an archive holds.
typedef struct Provenance {
    char name[BOARD_NAME_SIZE]; // empty for the main board
    int64_t created_ms;         // since another board may come to have the name
    int64_t season;
} Provenance;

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

    // In an archive, and else zeros. It has no maker, but counts against its source's address.
    Provenance origin;
} Card;

// Whether the board counts against an address's limits.
static inline bool card_has_address(const Card *card) {
    return memcmp(&card->maker.address, &(Address){0}, sizeof(Address)) != 0;
}

static inline bool card_is_from(const Card *card, Address address) {
    return card_has_address(card) && address_same_group(card->maker.address, address);
}

static inline bool card_is_of_archive(const Card *card) {
    return card->origin.season != 0;
}

// Such a one counts against none of the site's quotas of boards and disk.
static inline bool card_is_of_main_archive(const Card *card) {
    return card_is_of_archive(card) && !card->origin.name[0];
}

static inline bool card_is_of_copy(const Card *card) {
    return card->maker.has_key;
}
