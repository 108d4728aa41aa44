// Choosing, sorting and pricing lists of boards.
#include "site/directory.h"

#include "base/memory.h"
#include "site/creation.h"
#include "system/limits.h"
#include "system/secret.h"

#include <stdlib.h>
#include <string.h>

// For the price of a list: so many of each make a unit of reading.
#define PICTURE_BYTES_PER_UNIT 16
#define SCANNED_BOARDS_PER_UNIT 8

typedef struct Match {
    Hosted *board;
    const BoardInfo *info;
    int64_t rank;
} Match;

typedef struct Matches {
    BoardOrder order;
    Match *items;
    size_t count, capacity;
} Matches;

static int64_t rank_of(const BoardInfo *info, BoardOrder order) {
    const int64_t ranks[] = {
        [ORDER_ONLINE] = info->online, [ORDER_POPULATION] = info->population,
        [ORDER_USED] = info->used_ms,  [ORDER_CREATED] = info->created_ms,
        [ORDER_SIZE] = info->bytes,    [ORDER_NAME] = 0,
    };
    return ranks[order];
}

static void add_match(Matches *matches, Hosted *board) {
    if (hosted_state(board) != HOSTED_KNOWN)
        return;
    const BoardInfo *info = hosted_info(board);
    matches->items =
        memory_reserve(matches->items, &matches->capacity, matches->count + 1, sizeof(Match));
    matches->items[matches->count++] = (Match){board, info, rank_of(info, matches->order)};
}

static int compare_matches(const void *left, const void *right) {
    const Match *a = left;
    const Match *b = right;
    return a->rank != b->rank ? number_compare(b->rank, a->rank)
                              : strcmp(a->info->name, b->info->name);
}

static Payer payer_of(const Command *command) {
    return (Payer){command->player.address, NULL};
}

static bool may_read(const SiteParts *site, Command *command) {
    return command_runs_site(command) ||
           limiter_check(site->limiter, METER_READING, payer_of(command), 1,
                         &command->result.error);
}

// Gives the command the page of the matches that it asks for, charges for it, and frees them.
static BoardList *make_page(const SiteParts *site, Command *command, Matches *matches) {
    const Request *request = &command->request;
    if (matches->count > 0)
        qsort(matches->items, matches->count, sizeof(Match), compare_matches);
    int64_t limit = number_min(request->limit, request->pictures ? MAX_LISTED_PICTURES : INT64_MAX);
    size_t count =
        (size_t)number_max(number_min((int64_t)matches->count - request->first, limit), 0);
    BoardList *list = command->result.boards = memory_alloc(sizeof *list);
    *list = (BoardList){memory_alloc((count + 1) * sizeof(BoardInfo)), count, matches->count,
                        .has_pictures = request->pictures};

    size_t price = READING_PER_REQUEST +
                   catalog_count(site->boards.catalog) / SCANNED_BOARDS_PER_UNIT + matches->count +
                   count * READING_PER_LISTED_BOARD;
    for (size_t i = 0, at = (size_t)request->first; i < count && at < matches->count; i++, at++) {
        const Match *match = &matches->items[at];
        list->items[i] = *match->info;
        list->items[i].picture = (Picture){0};
        if (!request->pictures)
            continue;
        list->items[i].picture = picture_copy(&match->info->picture);
        price += match->info->picture.chunks.length / PICTURE_BYTES_PER_UNIT;
        hosted_note_watched(match->board);
    }
    if (!command_runs_site(command))
        limiter_charge(site->limiter, METER_READING, payer_of(command), (double)price);
    free(matches->items);
    return list;
}

static bool is_open_to_guests(const BoardInfo *info) {
    return info->guests >= ROLE_VIEWER && !info->is_damaged;
}

static bool is_repeated(const NameList *names, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (strcmp(names->items[i], names->items[index]) == 0)
            return true;
    return false;
}

bool list_boards(const SiteParts *site, SiteCommand *pending) {
    Command *command = pending->command;
    const NameList *names = &command->request.names;
    if (!catalog_is_complete(site->boards.catalog))
        return false;
    if (!may_read(site, command))
        return true;
    bool sees_all = command_runs_site(command);
    Matches matches = {.order = (BoardOrder)command->request.sort};
    Hosted *board;
    for (size_t i = 0; i < names->count; i++)
        if ((board = catalog_find(site->boards.catalog, names->items[i])) &&
            !is_repeated(names, i) && (sees_all || is_open_to_guests(hosted_info(board))))
            add_match(&matches, board);
    for (size_t at = 0; !names->items && (board = catalog_next(site->boards.catalog, &at));) {
        const BoardInfo *info = hosted_info(board);
        if (sees_all || (info->listed && is_open_to_guests(info)))
            add_match(&matches, board);
    }
    make_page(site, command, &matches)->has_details = sees_all;
    command->result.why_not = memory_alloc(sizeof(Error));
    creation_check(site, pending->from, command, command->result.why_not);
    return true;
}

bool list_copies(const SiteParts *site, SiteCommand *pending) {
    Command *command = pending->command;
    if (!catalog_is_complete(site->boards.catalog))
        return false;
    if (!may_read(site, command))
        return true;
    const char *secret = hosted_card(pending->from)->secret;
    Digest digest = secret_digest(secret);
    Matches matches = {.order = (BoardOrder)command->request.sort};
    Hosted *board;
    for (size_t at = 0; (board = catalog_next(site->boards.catalog, &at));)
        if (creation_is_copy_of(board, &digest))
            add_match(&matches, board);
    BoardList *list = make_page(site, command, &matches);
    list->has_details = true;
    for (BoardInfo *copy = list->items; copy < list->items + list->count; copy++)
        secret_derive_token(secret, copy->name, copy->token);
    return true;
}

static void tell_class(const SiteParts *site, Hosted *template, SharedText *text) {
    Digest secret = secret_digest(hosted_card(template)->secret);
    Map keys = map_make(sizeof(Digest));
    Hosted *board;
    for (size_t at = 0; (board = catalog_next(site->boards.catalog, &at));)
        if (creation_is_copy_of(board, &secret))
            map_put(&keys, &hosted_card(board)->maker.key, board);
    room_broadcast(hosted_room(site->main), text, ROLE_COUNT, &keys);
    for (size_t at = 0; (board = catalog_next(site->boards.catalog, &at));) {
        Role least = board == template                     ? ROLE_VIEWER
                     : creation_is_copy_of(board, &secret) ? ROLE_OWNER
                                                           : ROLE_COUNT;
        if (hosted_room(board))
            room_broadcast(hosted_room(board), text, least, &keys);
    }
    map_free(&keys);
}

bool show_copy(const SiteParts *site, SiteCommand *pending) {
    Command *command = pending->command;
    const char *name = command->request.board;
    if (!catalog_is_complete(site->boards.catalog))
        return false;
    Hosted *copy = NULL;
    if (name && !(copy = creation_find_copy(site, pending->from, name, &command->result.error)))
        return true;
    if (copy && !is_open_to_guests(hosted_info(copy)))
        return site_refuse(pending, ERROR_CONFLICT,
                           "guests may not view that copy; open it and change that first");
    SharedText *text = shared_text_create(notice_show(
        &command->player, hosted_info(pending->from)->name, copy ? hosted_info(copy) : NULL));
    tell_class(site, pending->from, text);
    shared_text_release(text);
    return true;
}
