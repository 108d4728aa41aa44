// A board's card and thumbnail.
#include "board/site/listing.h"

#include "base/memory.h"
#include "board/committer.h"
#include "board/events.h"
#include "board/query/picture.h"
#include "board/scheduler.h"
#include "store/roster.h"
#include "store/seasons.h"
#include "store/site/cards.h"
#include "system/secret.h"

#include <stdlib.h>
#include <string.h>

#define THUMBNAIL_INTERVAL_NS SECOND_NS
// A world so large that its thumbnail is slow gets one for this many times the cost.
#define INTERVAL_PER_COST 50

struct Listing {
    const Parts *parts;
    StoredCard stored;
    int64_t revision; // that the thumbnail shows
    int64_t due_ns;
};

Listing *listing_create(const Parts *parts) {
    Listing *listing = memory_alloc(sizeof *listing);
    listing->parts = parts;
    return listing;
}

void listing_destroy(Listing *listing) {
    buffer_free(&listing->stored.thumbnail.chunks);
    free(listing);
}

const Card *listing_card(const Listing *listing) {
    return &listing->stored.card;
}

static void send_card(const Listing *listing) {
    Card *card = memory_copy(&listing->stored.card, sizeof *card);
    events_send(listing->parts->events, (Event){.kind = EVENT_CARD, .card = card});
}

static bool read_archive(const Listing *listing, SeasonInfo *archive, Error *error) {
    SeasonInfo *seasons;
    size_t count;
    bool ok = store_read_seasons(listing->parts->store, INT64_MAX, 1, &seasons, &count, error) &&
              (count == 1 ||
               error_set(error, ERROR_STORAGE, "the file is damaged: its season is missing"));
    if (ok)
        *archive = seasons[0];
    memcpy(archive->board, listing->stored.card.origin.name, sizeof archive->board);
    free(seasons);
    return ok;
}

bool listing_read(Listing *listing, Address sources_address, Error *error) {
    const Parts *parts = listing->parts;
    if (!parts->commons)
        return true;
    cards_read(store_sql(parts->store), &listing->stored);
    if (!sql_finish(store_sql(parts->store), error))
        return false;
    Status status = *game_status(parts->game);
    Card *card = &listing->stored.card;
    status.is_copy = card_is_of_copy(card);
    status.is_archive = card_is_of_archive(card);
    if (status.is_archive) {
        card->maker.address = sources_address;
        if (!read_archive(listing, &status.archive, error))
            return false;
    }
    game_set_status(parts->game, &status);
    send_card(listing);
    return true;
}

void listing_put(const Listing *listing) {
    cards_put(store_sql(listing->parts->store), &listing->stored);
}

static bool has_changed(const Listing *listing) {
    const Parts *parts = listing->parts;
    return parts->commons && !commons_is_of_sandboxes(parts->commons) &&
           listing->revision != game_revision(parts->game) && game_world(parts->game) &&
           scheduler_is_free(parts->scheduler, RESOURCE_PRESENT);
}

static void take_thumbnail(Listing *listing) {
    Game *game = listing->parts->game;
    picture_take(&listing->stored.thumbnail, game_world(game), RECT_EVERYWHERE, ABSENT);
    listing->stored.world_bytes = world_memory_bytes(game_world(game));
    listing->revision = game_revision(game);
}

bool listing_found(Listing *listing, const Founding *founding, Error *error) {
    const Parts *parts = listing->parts;
    listing->stored.card = founding->card;
    listing->stored.card.is_seeded =
        game_status(parts->game)->population > 0 && !card_is_of_copy(&founding->card);
    Invite invite = {.role = ROLE_OWNER,
                     .label = "its maker",
                     .token = founding->token,
                     .time_ms = founding->card.created_ms};
    Status status = *game_status(parts->game);
    memcpy(status.title, founding->title, sizeof status.title);
    status.listed = founding->listed;
    store_begin(parts->store);
    listing_put(listing);
    if (card_is_of_archive(&founding->card)) {
        status.home = founding->seed->home;
        store_add_season(parts->store, &founding->seed->season, 0);
        return committer_commit(parts->committer, &status, error);
    }
    invite.id = store_add_invite(parts->store, &invite);
    return committer_commit_access(parts->committer, &status,
                                   (AccessChange){ACCESS_PUT_INVITE, .invite = invite}, error);
}

bool listing_take_name(Listing *listing, const Player *player) {
    Player *maker = &listing->stored.card.maker;
    if (!maker->has_key || !player->has_key || !secret_equal(&maker->key, &player->key) ||
        strcmp(maker->name, player->name) == 0)
        return false;
    memcpy(maker->name, player->name, sizeof maker->name);
    send_card(listing);
    return true;
}

int64_t listing_work(Listing *listing) {
    const Parts *parts = listing->parts;
    if (!has_changed(listing))
        return NEVER_NS;
    int64_t began_ns = parts_now_ns(parts);
    if (began_ns < listing->due_ns)
        return listing->due_ns;
    take_thumbnail(listing);
    listing->due_ns = began_ns + number_max(THUMBNAIL_INTERVAL_NS,
                                            (parts_now_ns(parts) - began_ns) * INTERVAL_PER_COST);
    Picture copy = picture_copy(&listing->stored.thumbnail);
    events_send(parts->events,
                (Event){.kind = EVENT_THUMBNAIL, .thumbnail = memory_copy(&copy, sizeof copy)});
    return NEVER_NS;
}

// It writes even if nothing has changed, since the file's time is that of the board's last use.
void listing_store_at_close(Listing *listing) {
    const Parts *parts = listing->parts;
    if (!parts->commons)
        return;
    if (has_changed(listing))
        take_thumbnail(listing);
    store_begin(parts->store);
    listing_put(listing);
    committer_try_commit(parts->committer, game_status(parts->game), &(Error){0});
}
