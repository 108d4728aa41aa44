// Making, listing and deleting archives.
#include "site/archives.h"

#include "base/text.h"
#include "site/creation.h"
#include "site/steward.h"
#include "system/secret.h"

#include <inttypes.h>
#include <string.h>

#define MAX_ARCHIVES_PER_BOARD 100 // but for the main board
// Of its source's title, which leaves room for the season.
#define KEPT_TITLE_CHARACTERS 44

bool archives_admit(const SiteParts *site, Command *command) {
    return site_charge(site, command, METER_BOARDS);
}

static bool exists(const SiteParts *site, const char *name) {
    const Hosted *archive = catalog_find(site->boards.catalog, name);
    return archive && hosted_state(archive) != HOSTED_NEW && !hosted_is_doomed(archive);
}

// Walks the board's archives up to that season's, as catalog_next() does all boards.
static Hosted *next_archive(const SiteParts *site, const Hosted *source, int64_t last_season,
                            size_t *at) {
    Hosted *board;
    while ((board = catalog_next(site->boards.catalog, at)))
        if (hosted_source(board) == source && hosted_card(board)->origin.season <= last_season)
            break;
    return board;
}

void archives_delete(const SiteParts *site, Hosted *source, int64_t last_season) {
    Hosted *archive;
    for (size_t at = 0; (archive = next_archive(site, source, last_season, &at));)
        hosted_delete(archive);
}

// Filing

// The newest season whose archive must go when this one's comes.
static int64_t find_last_outdated(const SiteParts *site, const SiteCommand *pending) {
    return pending->command->seed->season.number -
           (pending->from == site->main ? MAX_LISTED_SEASONS : MAX_ARCHIVES_PER_BOARD);
}

// The quotas are for guests' boards, and guests must not be able to crowd out the main one's past.
static bool check_room(const SiteParts *site, const SiteCommand *pending, Error *error) {
    if (!site->boards.hosting.folder)
        return error_set(error, ERROR_STORAGE, "this server has no data folder");
    if (pending->from == site->main)
        return true;
    bool replaces_one =
        next_archive(site, pending->from, find_last_outdated(site, pending), &(size_t){0});
    return creation_check_room(site, hosted_card(pending->from)->maker.address, replaces_one,
                               error);
}

static void begin_founding(const SiteParts *site, SiteCommand *pending) {
    const BoardInfo *source = hosted_info(pending->from);
    const Seed *seed = pending->command->seed;
    Founding *founding = &pending->founding;
    founding->seed = seed;
    snprintf(founding->title, sizeof founding->title, "%.*s%s %" PRId64,
             (int)text_prefix_bytes(source->title, KEPT_TITLE_CHARACTERS), source->title,
             source->title[0] ? ", season" : "Season", seed->season.number);
    Card *card = &founding->card;
    card->created_ms = clock_wall_ms(&site->clock);
    card->origin = (Provenance){.created_ms = source->created_ms, .season = seed->season.number};
    memcpy(card->origin.name, source->name, sizeof card->origin.name);
    secret_make_token(card->secret);
    // Without its source to say who may view it, only admins do.
    site_await(pending,
               hosted_found(&site->boards.hosting, seed->season.board, founding, ROLE_NONE));
    catalog_add(site->boards.catalog, pending->subject);
}

// Returns true once the seed's season has its archive, or the command has an error.
static bool file_seed(const SiteParts *site, SiteCommand *pending) {
    Error *error = &pending->command->result.error;
    if (pending->subject) {
        if (hosted_state(pending->subject) == HOSTED_NEW)
            return false;
        *error = *hosted_failure(pending->subject);
    } else if (!catalog_is_complete(site->boards.catalog)) {
        return false;
    } else if (hosted_is_doomed(pending->from)) {
        error_format(error, ERROR_NOT_FOUND, "this board is being deleted");
    } else if (!catalog_find(site->boards.catalog, pending->command->seed->season.board) &&
               check_room(site, pending, error)) {
        begin_founding(site, pending);
        return false;
    }
    if (error->code == ERROR_NONE)
        archives_delete(site, pending->from, find_last_outdated(site, pending));
    return true;
}

bool file_season(const SiteParts *site, SiteCommand *pending) {
    const Command *command = pending->command;
    if (command->result.error.code == ERROR_NONE && command->seed && !file_seed(site, pending))
        return false;
    steward_finish_filing(hosted_steward(pending->from), command);
    return true;
}

// Clients' requests, after the board has done its part

bool end_season(const SiteParts *site, SiteCommand *pending) {
    Result *result = &pending->command->result;
    const Steward *steward = hosted_steward(pending->from);
    if (!steward_is_settled(steward))
        return false;
    if (exists(site, result->board.data))
        return true;
    buffer_free(&result->board);
    Error warning;
    error_format(&warning, ERROR_NONE,
                 "the season has ended, and its cells are kept until its archive can be made: %s",
                 steward->filing_failure.message);
    result_warn(result, warning.message);
    return true;
}

// It waits for an archive that is being made, which would otherwise be listed as gone.
bool list_seasons(const SiteParts *site, SiteCommand *pending) {
    if (!steward_is_settled(hosted_steward(pending->from)))
        return false;
    Result *result = &pending->command->result;
    for (size_t i = 0; i < result->count; i++)
        if (!exists(site, result->seasons[i].board))
            result->seasons[i].board[0] = '\0';
    return true;
}
