// Sharing memory, disk and syncs among boards.
#include "board/site/commons.h"

#include "base/memory.h"
#include "base/number.h"
#include "system/limits.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct Commons {
    Quotas quotas;
    atomic_int running;
    pthread_mutex_t mutex; // for the rest
    Ledger memory, disk;
};

Commons *commons_create(const Quotas *quotas) {
    Commons *commons = memory_alloc(sizeof *commons);
    commons->quotas = *quotas;
    pthread_mutex_init(&commons->mutex, NULL);
    commons->memory = ledger_make();
    commons->disk = ledger_make();
    return commons;
}

void commons_destroy(Commons *commons) {
    ledger_free(&commons->memory);
    ledger_free(&commons->disk);
    pthread_mutex_destroy(&commons->mutex);
    free(commons);
}

const Quotas *commons_quotas(const Commons *commons) {
    return &commons->quotas;
}

const QuotaNames *commons_names(const Commons *commons) {
    static const QuotaNames boards = {"board",
                                      "--board-memory, --site-memory",
                                      "--board-cpu-ms",
                                      {"disk space", "--board-disk"},
                                      {"share of the site's disk space", "--site-disk"}};
    static const QuotaNames sandboxes = {
        "sandbox",
        "--sandbox-memory, --sandbox-total-memory",
        "--sandbox-cpu-ms",
        {"memory for history", "--sandbox-history"},
        {"share of the memory for history", "--sandbox-total-memory"}};
    return commons->quotas.are_sandboxes ? &sandboxes : &boards;
}

bool commons_is_of_sandboxes(const Commons *commons) {
    return commons && commons->quotas.are_sandboxes;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t most(size_t a, size_t b) {
    return a > b ? a : b;
}

// A board always has this, whatever the others take.
static size_t equal_share(const Commons *commons, size_t total) {
    return total / most(commons->quotas.max_boards, 1);
}

static size_t address_share(const Commons *commons, const Card *card, size_t total) {
    return commons->quotas.max_per_address && card_has_address(card)
               ? (size_t)((double)total * ADDRESS_SITE_PART)
               : SIZE_MAX;
}

// What is left of a total: for the site, and for the card's address.
typedef struct Left {
    size_t site_bytes, address_bytes;
} Left;

// The mutex is held.
static Left find_left(const Commons *commons, const Ledger *used, const Card *card, size_t total) {
    size_t share = address_share(commons, card, total);
    return (Left){total - least(used->bytes, total),
                  share - least(ledger_address_bytes(used, card), share)};
}

size_t commons_claim_memory(Commons *commons, const Card *card, size_t *claim_bytes,
                            size_t world_bytes, size_t room_bytes) {
    const Quotas *quotas = &commons->quotas;
    pthread_mutex_lock(&commons->mutex);
    Left left = find_left(commons, &commons->memory, card, quotas->site_memory_bytes);
    size_t available = *claim_bytes + least(left.site_bytes, left.address_bytes);
    size_t claim = most(world_bytes, least(world_bytes + room_bytes, available));
    ledger_add(&commons->memory, card, (int64_t)claim - (int64_t)*claim_bytes);
    pthread_mutex_unlock(&commons->mutex);
    *claim_bytes = claim;
    return least(most(available, equal_share(commons, quotas->site_memory_bytes)),
                 quotas->board_memory_bytes);
}

void commons_release_memory(Commons *commons, const Card *card, size_t claim_bytes) {
    pthread_mutex_lock(&commons->mutex);
    ledger_add(&commons->memory, card, -(int64_t)claim_bytes);
    pthread_mutex_unlock(&commons->mutex);
}

// A world that is alone may always be loaded, or it could never be made smaller.
Shortage commons_memory_shortage(Commons *commons, const Card *card, size_t world_bytes) {
    size_t total = commons->quotas.site_memory_bytes;
    if (world_bytes <= equal_share(commons, total))
        return SHORTAGE_NONE;
    pthread_mutex_lock(&commons->mutex);
    Left left = find_left(commons, &commons->memory, card, total);
    Shortage shortage = SHORTAGE_NONE;
    if (world_bytes > left.address_bytes && ledger_address_bytes(&commons->memory, card) > 0)
        shortage = SHORTAGE_OF_ADDRESS;
    else if (world_bytes > left.site_bytes && commons->memory.bytes > 0)
        shortage = SHORTAGE_OF_SITE;
    pthread_mutex_unlock(&commons->mutex);
    return shortage;
}

void commons_set_disk_used(Commons *commons, Ledger disk) {
    pthread_mutex_lock(&commons->mutex);
    Ledger old = commons->disk;
    commons->disk = disk;
    pthread_mutex_unlock(&commons->mutex);
    ledger_free(&old);
}

Shortage commons_disk_shortage(Commons *commons, const Card *card) {
    pthread_mutex_lock(&commons->mutex);
    Left left = find_left(commons, &commons->disk, card, commons->quotas.site_disk_bytes);
    pthread_mutex_unlock(&commons->mutex);
    if (left.site_bytes == 0)
        return SHORTAGE_OF_SITE;
    return left.address_bytes == 0 ? SHORTAGE_OF_ADDRESS : SHORTAGE_NONE;
}

size_t commons_disk_limit_bytes(Commons *commons, const Card *card) {
    const Quotas *quotas = &commons->quotas;
    return commons_disk_shortage(commons, card) == SHORTAGE_NONE
               ? quotas->board_disk_bytes
               : least(quotas->board_disk_bytes, equal_share(commons, quotas->site_disk_bytes));
}

void commons_count_running(Commons *commons, int change) {
    commons->running += change;
}

int64_t commons_sync_interval_ns(const Commons *commons) {
    int64_t running = commons ? commons->running : 0;
    return number_max(SECOND_NS, running * SECOND_NS / STATUS_SYNCS_PER_SECOND);
}
