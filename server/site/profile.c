// Keeping a profile up to date.
#include "site/profile.h"

#include "store/site/summary.h"

#include <string.h>

#define FIRST_SEQ 1 // which begins a new board's game

void profile_free(Profile *profile) {
    buffer_free(&profile->info.picture.chunks);
}

static void take_status(BoardInfo *info, const Status *status, int64_t seq) {
    memcpy(info->title, status->title, sizeof info->title);
    info->population = status->population;
    info->generation = status->generation;
    info->running = status->running;
    info->listed = status->listed;
    info->is_template = status->is_template;
    info->guests = status->guests;
    info->is_edited = seq > FIRST_SEQ;
}

static void take_thumbnail(BoardInfo *info, const Picture *thumbnail) {
    buffer_free(&info->picture.chunks);
    info->picture = picture_copy(thumbnail);
}

void profile_take_card(Profile *profile, const Card *card) {
    profile->card = *card;
    profile->info.created_ms = card->created_ms;
    memcpy(profile->info.maker, card->maker.name, sizeof profile->info.maker);
}

void profile_take_summary(Profile *profile, const Summary *summary) {
    take_status(&profile->info, &summary->status, summary->seq);
    take_thumbnail(&profile->info, &summary->stored.thumbnail);
    profile_take_card(profile, &summary->stored.card);
    profile->world_bytes = summary->stored.world_bytes;
}

void profile_take_room(Profile *profile, Room *room) {
    RoomStats stats = room_stats(room);
    take_status(&profile->info, stats.status, stats.seq);
    profile->info.online = (int64_t)stats.players;
    profile->info.bytes = (int64_t)stats.board.store_bytes;
}

void profile_take_event(Profile *profile, const Event *event) {
    if (event->card)
        profile_take_card(profile, event->card);
    if (event->thumbnail)
        take_thumbnail(&profile->info, event->thumbnail);
}
