// A commons: the quotas of the stored boards other than the main one, or those of the sandboxes,
// and what they take together. Any thread may call these.
#pragma once

#include "board/site/ledger.h"
#include "system/clock.h"

typedef struct Commons Commons;

typedef struct Quotas {
    size_t max_boards;
    size_t max_per_address; // 0 for no limit, and no share of memory and disk either
    size_t board_memory_bytes, site_memory_bytes;
    size_t board_disk_bytes, site_disk_bytes;
    int64_t board_cpu_ms; // in an hour; 0 for no limit
    bool are_sandboxes;   // whose disk is memory too
} Quotas;

// What a message calls them.
typedef struct QuotaNames {
    const char *board;
    const char *memory_flags, *cpu_flag;
    struct QuotaName {
        const char *noun, *flag;
    } board_disk, site_disk;
} QuotaNames;

Commons *commons_create(const Quotas *quotas);
void commons_destroy(Commons *commons);
const Quotas *commons_quotas(const Commons *commons);
const QuotaNames *commons_names(const Commons *commons);
// NULL is the main board's.
bool commons_is_of_sandboxes(const Commons *commons);

// Below, a board is known by its card, since it also counts against its maker's address.

// Replaces a board's claim, which starts as 0, by one for what its world takes and as much of the
// room that it wants as there is. Returns the most that the world may now take. So when memory runs
// out, only a world that outgrows its claim is stopped.
size_t commons_claim_memory(Commons *commons, const Card *card, size_t *claim_bytes,
                            size_t world_bytes, size_t room_bytes);
void commons_release_memory(Commons *commons, const Card *card, size_t claim_bytes);

// What has run out.
typedef enum Shortage {
    SHORTAGE_NONE,
    SHORTAGE_OF_ADDRESS,
    SHORTAGE_OF_SITE,
} Shortage;

// Of memory, for one more world of that size.
Shortage commons_memory_shortage(Commons *commons, const Card *card, size_t world_bytes);

// Takes the ledger over.
void commons_set_disk_used(Commons *commons, Ledger disk);
Shortage commons_disk_shortage(Commons *commons, const Card *card);
// The most that a board's store may now take: an equal share, during any shortage.
size_t commons_disk_limit_bytes(Commons *commons, const Card *card);

void commons_count_running(Commons *commons, int change);
// How often a running board stores the generation that it has reached. NULL is the main board's.
int64_t commons_sync_interval_ns(const Commons *commons);
