// What a board keeps for the site's lists: its card, and a thumbnail. The main board has neither,
// and for it these do nothing.
#pragma once

#include "board/config.h"
#include "board/parts.h"

typedef struct Listing Listing;

Listing *listing_create(const Parts *parts);
void listing_destroy(Listing *listing);

const Card *listing_card(const Listing *listing);
// Reads the card, and sends it. An archive's takes that address, which is never stored with it.
bool listing_read(Listing *listing, Address sources_address, Error *error);
// Stores a new board's card, and its maker's invite or an archive's season.
bool listing_found(Listing *listing, const Founding *founding, Error *error);

// Whether the player is the pupil whose copy this is, under another name. If so it takes that name,
// and listing_put() should follow.
bool listing_take_name(Listing *listing, const Player *player);
// Within a transaction.
void listing_put(const Listing *listing);

// Sends a thumbnail if one is due, and returns when the next is.
int64_t listing_work(Listing *listing);
// Stores how the board looks as it goes to sleep.
void listing_store_at_close(Listing *listing);
