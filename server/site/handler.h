// What the site's handlers of requests have in common.
#pragma once

#include "board/config.h"
#include "site/catalog.h"

// The boards of one kind, which share their quotas.
typedef struct Pool {
    Hosting hosting;
    BoardConfig board_config;
    Commons *commons;
    Catalog *catalog;
} Pool;

typedef struct SiteParts {
    Clock clock;
    Log log;
    Limiter *limiter;
    const Credentials *credentials;
    Role creators;
    Hosted *main;
    Pool boards, sandboxes;
} SiteParts;

// A command that the site has yet to answer. Both boards are held until then.
typedef struct SiteCommand {
    TAILQ_ENTRY(SiteCommand) link;
    Command *command;
    Hosted *from;
    Hosted *subject; // whose chore it waits for, or NULL
    Founding founding;
} SiteCommand;

// Returns true once the result is filled in, with or without an error. Until then it is called
// again whenever any board's chore has ended, or another command has been answered.
typedef bool SiteHandler(const SiteParts *site, SiteCommand *pending);

static inline void site_await(SiteCommand *pending, Hosted *subject) {
    pending->subject = subject;
    hosted_hold(subject);
}

// Sets the result's error, and has the value true.
#define site_refuse(pending, ...)                                                                  \
    (error_format(&(pending)->command->result.error, __VA_ARGS__), true)

static inline bool command_runs_site(const Command *command) {
    return command->main_role == ROLE_ADMIN;
}

// Charges the sender's address for one more board or sandbox, unless they run the site. It fails
// with the command's error set.
static inline bool site_charge(const SiteParts *site, Command *command, Meter meter) {
    return command_runs_site(command) ||
           limiter_take(site->limiter, meter, (Payer){command->player.address, NULL}, 1,
                        &command->result.error);
}

// For the card of what it makes.
static inline Address command_makers_address(const Command *command) {
    return command_runs_site(command) ? (Address){0} : command->player.address;
}
