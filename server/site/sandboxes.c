// The limits on making sandboxes.
#include "site/sandboxes.h"

bool sandboxes_admit(const SiteParts *site, Command *command) {
    const Request *request = &command->request;
    Error *error = &command->result.error;
    if (request->name || request->title || request->listed || request->guests != ABSENT)
        return error_set(error, ERROR_BAD_REQUEST,
                         "a sandbox is private, so it takes no name, title, listed or guests");
    if (commons_quotas(site->sandboxes.commons)->max_boards == 0)
        return error_set(error, ERROR_FORBIDDEN, "this server has no sandboxes (--max-sandboxes)");
    return site_charge(site, command, METER_SANDBOXES);
}

// How many there are, in all and by address. Each counts as one of the ledger's bytes.
static Ledger count_sandboxes(const Pool *pool) {
    Ledger counts = ledger_make();
    const Hosted *each;
    for (size_t at = 0; (each = catalog_next(pool->catalog, &at));)
        if (!hosted_is_doomed(each))
            ledger_add(&counts, hosted_card(each), 1);
    return counts;
}

// Deletes an empty one: of the address that has most, and of those the one empty for longest. With
// an `address`, only its own will do. False if there is none.
static bool give_way(const Pool *pool, const Ledger *counts, const Address *address) {
    Hosted *chosen = NULL;
    size_t most = 0;
    Hosted *each;
    for (size_t at = 0; (each = catalog_next(pool->catalog, &at));) {
        if (hosted_is_doomed(each) || hosted_idle_since_ns(each) == NEVER_NS ||
            (address && !card_is_from(hosted_card(each), *address)))
            continue;
        size_t count = ledger_address_bytes(counts, hosted_card(each));
        if (!chosen || count > most ||
            (count == most && hosted_idle_since_ns(each) < hosted_idle_since_ns(chosen))) {
            chosen = each;
            most = count;
        }
    }
    if (chosen)
        hosted_delete(chosen);
    return chosen;
}

static bool make_room(const Pool *pool, const Ledger *counts, Command *command) {
    const Quotas *quotas = commons_quotas(pool->commons);
    Error *error = &command->result.error;
    Card card = {.maker.address = command_makers_address(command)};
    if (quotas->max_per_address && ledger_address_bytes(counts, &card) >= quotas->max_per_address)
        return give_way(pool, counts, &card.maker.address) ||
               error_set(error, ERROR_TOO_LARGE,
                         "your address has made all the %zu sandboxes that one may "
                         "(--sandboxes-per-address); leave one first",
                         quotas->max_per_address);
    return counts->bytes < quotas->max_boards || give_way(pool, counts, NULL) ||
           error_set(error, ERROR_TOO_LARGE,
                     "the site is full: all its %zu sandboxes are in use (--max-sandboxes)",
                     quotas->max_boards);
}

bool sandboxes_make_room(const SiteParts *site, Command *command) {
    Ledger counts = count_sandboxes(&site->sandboxes);
    bool has_room = make_room(&site->sandboxes, &counts, command);
    ledger_free(&counts);
    return has_room;
}

void sandboxes_restart_clock(Seed *seed) {
    seed->generation = rule_alternates(&seed->rule) ? seed->generation & 1 : 0;
}
