// Sharing memory, disk and syncs among boards.
#include "board/site/commons.h"

#include "base/memory.h"
#include "base/number.h"
#include "system/limits.h"

#include <stdatomic.h>
#include <stdlib.h>

struct Commons {
    Quotas quotas;
    atomic_size_t claimed_bytes, disk_bytes;
    atomic_int running;
};

Commons *commons_create(const Quotas *quotas) {
    Commons *commons = memory_alloc(sizeof *commons);
    commons->quotas = *quotas;
    return commons;
}

void commons_destroy(Commons *commons) {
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

static size_t free_bytes(const Commons *commons) {
    size_t total = commons->quotas.site_memory_bytes;
    return total - least(commons->claimed_bytes, total);
}

size_t commons_claim_memory(Commons *commons, size_t *claim_bytes, size_t world_bytes,
                            size_t room_bytes) {
    const Quotas *quotas = &commons->quotas;
    size_t available = *claim_bytes + free_bytes(commons);
    size_t claim = most(world_bytes, least(world_bytes + room_bytes, available));
    if (claim != *claim_bytes)
        commons->claimed_bytes += claim - *claim_bytes;
    *claim_bytes = claim;
    return least(most(available, equal_share(commons, quotas->site_memory_bytes)),
                 quotas->board_memory_bytes);
}

void commons_release_memory(Commons *commons, size_t claim_bytes) {
    commons->claimed_bytes -= claim_bytes;
}

bool commons_has_memory_for(const Commons *commons, size_t world_bytes) {
    return commons->claimed_bytes == 0 ||
           world_bytes <=
               most(free_bytes(commons), equal_share(commons, commons->quotas.site_memory_bytes));
}

void commons_set_disk_used(Commons *commons, size_t bytes) {
    commons->disk_bytes = bytes;
}

bool commons_disk_is_full(const Commons *commons) {
    return commons->disk_bytes >= commons->quotas.site_disk_bytes;
}

size_t commons_disk_limit_bytes(const Commons *commons) {
    const Quotas *quotas = &commons->quotas;
    return commons_disk_is_full(commons)
               ? least(quotas->board_disk_bytes, equal_share(commons, quotas->site_disk_bytes))
               : quotas->board_disk_bytes;
}

void commons_count_running(Commons *commons, int change) {
    commons->running += change;
}

int64_t commons_sync_interval_ns(const Commons *commons) {
    int64_t running = commons ? commons->running : 0;
    return number_max(SECOND_NS, running * SECOND_NS / STATUS_SYNCS_PER_SECOND);
}
