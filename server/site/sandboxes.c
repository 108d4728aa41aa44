// The limits on making sandboxes.
#include "site/sandboxes.h"

// With less than this of a world's limit left for a new one, memory is short.
#define WANTED_MEMORY_PART 0.125

bool sandboxes_admit(const SiteParts *site, Command *command) {
    const Request *request = &command->request;
    Error *error = &command->result.error;
    if (request->name || request->title || request->listed || request->guests != ABSENT)
        return error_set(error, ERROR_BAD_REQUEST,
                         "a sandbox is private, so it takes no name, title, listed or guests");
    if (commons_quotas(site->sandboxes.commons)->max_boards == 0)
        return error_set(error, ERROR_FORBIDDEN, "this server has no sandboxes (--max-sandboxes)");
    return command_runs_site(command) ||
           limiter_take(site->limiter, METER_SANDBOXES, (Payer){command->player.address, NULL}, 1,
                        error);
}

typedef struct Census {
    size_t count;
    Hosted *idlest; // or NULL
} Census;

// Of those made from the address, or for NULL of all.
static Census take_census(const Pool *pool, const Address *address) {
    Census census = {0};
    int64_t since_ns = NEVER_NS;
    Hosted *each;
    for (size_t at = 0; (each = catalog_next(pool->catalog, &at));) {
        if (hosted_is_doomed(each) || (address && !card_is_from(hosted_card(each), *address)))
            continue;
        census.count++;
        if (hosted_idle_since_ns(each) < since_ns) {
            since_ns = hosted_idle_since_ns(each);
            census.idlest = each;
        }
    }
    return census;
}

static bool give_way(Census census) {
    if (census.idlest)
        hosted_delete(census.idlest);
    return census.idlest;
}

bool sandboxes_make_room(const SiteParts *site, Command *command) {
    const Pool *pool = &site->sandboxes;
    const Quotas *quotas = commons_quotas(pool->commons);
    Error *error = &command->result.error;
    Census own = take_census(pool, &command->player.address);
    if (quotas->max_per_address && own.count >= quotas->max_per_address &&
        !command_runs_site(command))
        return give_way(own) || error_set(error, ERROR_TOO_LARGE,
                                          "your address has made all the %zu sandboxes that one "
                                          "may (--sandboxes-per-address); leave one first",
                                          quotas->max_per_address);
    Census all = take_census(pool, NULL);
    if (all.count >= quotas->max_boards)
        return give_way(all) ||
               error_set(error, ERROR_TOO_LARGE,
                         "the site is full: all its %zu sandboxes are in use (--max-sandboxes)",
                         quotas->max_boards);
    // Short of memory, the new one still has its equal share.
    Card card = {.maker.address = command_makers_address(command)};
    size_t wanted_bytes = (size_t)((double)quotas->board_memory_bytes * WANTED_MEMORY_PART);
    Shortage shortage = commons_memory_shortage(pool->commons, &card, wanted_bytes);
    if (shortage == SHORTAGE_NONE)
        shortage = commons_disk_shortage(pool->commons, &card);
    if (shortage != SHORTAGE_NONE)
        give_way(shortage == SHORTAGE_OF_SITE ? all : own);
    return true;
}

void sandboxes_restart_clock(Seed *seed) {
    seed->generation = rule_alternates(&seed->rule) ? seed->generation & 1 : 0;
}
