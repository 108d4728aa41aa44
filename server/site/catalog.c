// The table of boards, reading them at the start, making room, and expiry.
#include "site/catalog.h"

#include "base/memory.h"
#include "board/site/commons.h"
#include "store/site/folders.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DAY_MS INT64_C(86400000)
#define SLEEPY_SWEEP_INTERVAL_NS (3600 * SECOND_NS) // while no board is awake

#define EXPIRIES_PER_SWEEP 16 // few enough to leave threads for waking boards

typedef struct NameKey {
    char text[(BOARD_NAME_SIZE + 7) / 8 * 8];
} NameKey;

struct Catalog {
    CatalogConfig config;
    Map boards;      // by NameKey
    Map deleted;     // the set of those that have yet to end
    NameKey *unread; // that nothing has begun to read
    size_t unread_count, unread_capacity;
    Hosted *reading; // or NULL
    int64_t sweep_ns;
};

static NameKey key_of(const char *name) {
    NameKey key = {0};
    snprintf(key.text, sizeof key.text, "%s", name);
    return key;
}

static const Clock *clock_of(const Catalog *catalog) {
    return &catalog->config.hosting->room.clock;
}

Catalog *catalog_create(const CatalogConfig *config) {
    Catalog *catalog = memory_alloc(sizeof *catalog);
    *catalog = (Catalog){
        .config = *config,
        .boards = map_make(sizeof(NameKey)),
        .deleted = map_make(sizeof(uint64_t)),
        .sweep_ns = NEVER_NS,
    };
    return catalog;
}

void catalog_destroy(Catalog *catalog) {
    Hosted *board;
    for (size_t at = 0; (board = catalog_next(catalog, &at));)
        hosted_destroy(board);
    map_free(&catalog->boards);
    map_free(&catalog->deleted);
    free(catalog->unread);
    free(catalog);
}

Hosted *catalog_find(const Catalog *catalog, const char *name) {
    NameKey key = key_of(name);
    return map_get(&catalog->boards, &key);
}

size_t catalog_count(const Catalog *catalog) {
    return catalog->boards.count;
}

Hosted *catalog_next(const Catalog *catalog, size_t *at) {
    return map_next(&catalog->boards, at);
}

static void tell_watcher(const Catalog *catalog, const NameKey *key, bool exists) {
    NameWatcher watcher = catalog->config.hosting->names;
    if (watcher.note)
        watcher.note(watcher.context, key->text, exists);
}

void catalog_add(Catalog *catalog, Hosted *board) {
    NameKey key = key_of(hosted_info(board)->name);
    map_put(&catalog->boards, &key, board);
    tell_watcher(catalog, &key, true);
}

// Reading

// One that is being opened is passed over for now, since that may fail.
static Hosted *take_unread(Catalog *catalog) {
    for (size_t i = catalog->unread_count; i-- > 0;) {
        Hosted *board = map_get(&catalog->boards, &catalog->unread[i]);
        bool is_unread = board && hosted_state(board) == HOSTED_UNREAD;
        if (is_unread && hosted_is_busy(board))
            continue;
        catalog->unread[i] = catalog->unread[--catalog->unread_count];
        if (is_unread)
            return board;
    }
    return NULL;
}

static void read_more(Catalog *catalog) {
    if (catalog->reading && hosted_state(catalog->reading) == HOSTED_UNREAD)
        return;
    catalog->reading = take_unread(catalog);
    if (catalog->reading)
        hosted_read(catalog->reading);
}

bool catalog_is_complete(const Catalog *catalog) {
    return !catalog->reading && catalog->unread_count == 0;
}

static void add_stored(void *context, const char *name) {
    Catalog *catalog = context;
    // The main board has its archives even where there may be no other boards.
    if (commons_quotas(catalog->config.commons)->max_boards == 0 && !board_name_is_of_archive(name))
        return;
    catalog_add(catalog, hosted_find_stored(catalog->config.hosting, name));
    catalog->unread = memory_reserve(catalog->unread, &catalog->unread_capacity,
                                     catalog->unread_count + 1, sizeof(NameKey));
    catalog->unread[catalog->unread_count++] = key_of(name);
}

bool catalog_load(Catalog *catalog, Error *error) {
    const char *folder = catalog->config.hosting->folder;
    folders_remove_drafts(folder);
    bool ok = folders_list(folder, add_stored, catalog, error);
    read_more(catalog);
    return ok;
}

// Changes

void catalog_note_change(Catalog *catalog, Hosted *board) {
    NameKey key = key_of(hosted_info(board)->name);
    uint64_t identity = (uintptr_t)board;
    if (hosted_state(board) == HOSTED_DELETED) {
        map_remove(&catalog->boards, &key);
        tell_watcher(catalog, &key, false);
        map_put(&catalog->deleted, &identity, board);
    }
    read_more(catalog);
    if (hosted_state(board) == HOSTED_ENDED)
        hosted_destroy(map_remove(&catalog->deleted, &identity));
    catalog->sweep_ns =
        number_min(catalog->sweep_ns, clock_now_ns(clock_of(catalog)) + SWEEP_INTERVAL_NS);
}

Vacancy catalog_find_vacancy(Catalog *catalog, const Card *card, size_t world_bytes) {
    Shortage shortage = commons_memory_shortage(catalog->config.commons, card, world_bytes);
    size_t loaded = 0;
    bool is_settling = catalog->deleted.count > 0;
    Hosted *idlest = NULL;
    Hosted *board;
    for (size_t at = 0; (board = catalog_next(catalog, &at));) {
        loaded += hosted_is_loaded(board);
        if (shortage == SHORTAGE_OF_ADDRESS &&
            !card_is_from(hosted_payers_card(board), card->maker.address))
            continue;
        is_settling |= hosted_is_loaded(board) && hosted_is_busy(board);
        if (hosted_idle_since_ns(board) < (idlest ? hosted_idle_since_ns(idlest) : NEVER_NS))
            idlest = board;
    }
    if (loaded < catalog->config.max_loaded && shortage == SHORTAGE_NONE)
        return VACANCY_NOW;
    if (idlest)
        hosted_sleep(idlest);
    return idlest || is_settling ? VACANCY_SOON : VACANCY_NONE;
}

bool catalog_close(Catalog *catalog) {
    catalog->unread_count = 0;
    bool is_closed = catalog->deleted.count == 0;
    Hosted *board;
    for (size_t at = 0; (board = catalog_next(catalog, &at));) {
        hosted_sleep(board);
        is_closed = is_closed && !hosted_is_busy(board);
    }
    return is_closed;
}

// Sweeping

CatalogStats catalog_count_up(Catalog *catalog) {
    CatalogStats stats = {.boards = catalog_count(catalog)};
    Ledger disk = ledger_make();
    Hosted *board;
    for (size_t at = 0; (board = catalog_next(catalog, &at));) {
        const BoardInfo *info = hosted_info(board);
        stats.store_bytes += (size_t)info->bytes;
        if (!card_is_of_main_archive(hosted_card(board)))
            ledger_add(&disk, hosted_payers_card(board), info->bytes);
        stats.damaged += info->is_damaged;
        if (!info->is_loaded)
            continue;
        BoardStats own = room_stats(hosted_room(board)).board;
        stats.loaded++;
        stats.running += info->running;
        stats.world_bytes += own.world_bytes;
        stats.max_late_ns = number_max(stats.max_late_ns, own.max_late_ns);
    }
    commons_set_disk_used(catalog->config.commons, disk);
    return stats;
}

// A template counts as edited, since it is in use by being copied. An archive goes only with its
// source.
static bool expire_if_due(const Catalog *catalog, Hosted *board) {
    const BoardInfo *info = hosted_info(board);
    bool has_work = info->is_edited || info->is_template || hosted_card(board)->is_seeded;
    int64_t days = has_work ? catalog->config.edited_days : catalog->config.unedited_days;
    if (days == 0 || card_is_of_archive(hosted_card(board)) ||
        hosted_state(board) != HOSTED_KNOWN || info->is_loaded || info->is_damaged ||
        hosted_is_busy(board) || clock_wall_ms(clock_of(catalog)) - info->used_ms < days * DAY_MS)
        return false;
    log_write(&catalog->config.hosting->room.log, LOG_LEVEL_INFO,
              "deleting the board %s, which has not been used for %" PRId64 " days", info->name,
              days);
    hosted_delete(board);
    return true;
}

void catalog_work(Catalog *catalog) {
    int64_t now_ns = clock_now_ns(clock_of(catalog));
    if (now_ns < catalog->sweep_ns)
        return;
    int expired = 0;
    Hosted *board;
    // A board that went before its archives had been read would leave them behind.
    int most = catalog_is_complete(catalog) ? EXPIRIES_PER_SWEEP : 0;
    for (size_t at = 0; expired < most && (board = catalog_next(catalog, &at));)
        expired += expire_if_due(catalog, board);
    bool is_any_awake = catalog_count_up(catalog).loaded > 0;
    catalog->sweep_ns = now_ns + (is_any_awake ? SWEEP_INTERVAL_NS : SLEEPY_SWEEP_INTERVAL_NS);
}

int64_t catalog_deadline_ns(const Catalog *catalog) {
    return catalog->sweep_ns;
}
