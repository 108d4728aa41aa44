// The requests that make and delete boards.
#include "site/creation.h"

#include "site/sandboxes.h"
#include "system/secret.h"

#include <string.h>

#define GENERATED_NAME_CHARACTERS 24 // which are 96 random bits

// Limits

static Credential find_sponsor(const Hosted *from, const Command *command) {
    if (command->credential.is_mains)
        return command->credential;
    return command_manages_board(command) ? hosted_card(from)->sponsor : (Credential){0};
}

bool creation_check_role(const SiteParts *site, const Hosted *from, const Command *command,
                         Error *error) {
    if (commons_quotas(site->boards.commons)->max_boards == 0)
        return error_set(error, ERROR_FORBIDDEN, "this server has only its main board");
    Role sponsors = credentials_main_role(site->credentials, find_sponsor(from, command));
    Role role = sponsors > command->main_role ? sponsors : command->main_role;
    return role >= site->creators ||
           error_set(error, ERROR_FORBIDDEN,
                     "creating a board needs the role %s on the main board, and yours there is %s",
                     role_name(site->creators), role_name(role));
}

typedef struct BoardCount {
    size_t all, of_address;
} BoardCount;

static BoardCount count_boards(const SiteParts *site, Address address) {
    BoardCount count = {0};
    const Hosted *board;
    for (size_t at = 0; (board = catalog_next(site->boards.catalog, &at));) {
        count.all += !card_is_of_main_archive(hosted_card(board));
        count.of_address += card_is_from(hosted_payers_card(board), address);
    }
    return count;
}

bool creation_check_room(const SiteParts *site, Address maker, bool replaces_one, Error *error) {
    const Quotas *quotas = commons_quotas(site->boards.commons);
    BoardCount count = count_boards(site, maker);
    if (count.all >= quotas->max_boards + replaces_one)
        return error_set(error, ERROR_TOO_LARGE,
                         "the site is full: it has all the %zu boards that it may (--max-boards)",
                         quotas->max_boards);
    Card card = {.maker.address = maker};
    Shortage shortage = commons_disk_shortage(site->boards.commons, &card);
    if (shortage == SHORTAGE_OF_SITE)
        return error_set(error, ERROR_TOO_LARGE,
                         "the site is full: its boards have used their disk space (--site-disk)");
    if (shortage == SHORTAGE_OF_ADDRESS)
        return error_set(error, ERROR_TOO_LARGE,
                         "your address has made boards that fill its share of the disk "
                         "(a quarter of --site-disk); delete one first");
    return quotas->max_per_address == 0 ||
           count.of_address < quotas->max_per_address + replaces_one ||
           error_set(error, ERROR_TOO_LARGE,
                     "your address has made all the %zu boards that one may "
                     "(--boards-per-address); delete one first",
                     quotas->max_per_address);
}

bool creation_check(const SiteParts *site, const Hosted *from, const Command *command,
                    Error *error) {
    return creation_check_role(site, from, command, error) &&
           creation_check_room(site, command_makers_address(command), false, error);
}

// Making

static void log_act(const SiteParts *site, const Command *command, const char *act, Hosted *board) {
    if (hosted_is_sandbox(board))
        return;
    char address[ADDRESS_TEXT_SIZE];
    address_format(command->player.address, address);
    log_write(&site->log, LOG_LEVEL_INFO, "the board %s was %s from %s, by someone named %s",
              hosted_info(board)->name, act, address, command->player.name);
}

static void generate_name(char name[TOKEN_SIZE]) {
    secret_make_token(name);
    name[GENERATED_NAME_CHARACTERS] = '\0';
}

static bool admit_board(const SiteParts *site, Command *command) {
    Error *error = &command->result.error;
    return creation_check_room(site, command_makers_address(command), false, error) &&
           site_charge(site, command, METER_BOARDS);
}

// The rest of the founding is filled in. Returns true if it is refused.
static bool begin_founding(const SiteParts *site, SiteCommand *pending, const char *name,
                           const char *token, Role guests) {
    Command *command = pending->command;
    bool is_sandbox = command_makes_sandbox(command);
    if (!(is_sandbox ? sandboxes_make_room(site, command) : admit_board(site, command)))
        return true;
    const Pool *pool = is_sandbox ? &site->sandboxes : &site->boards;
    Founding *founding = &pending->founding;
    founding->seed = command->seed;
    founding->token = secret_digest(token);
    founding->card.created_ms = clock_wall_ms(&site->clock);
    founding->card.maker.address = command_makers_address(command);
    secret_make_token(founding->card.secret);
    buffer_append_text(&command->result.board, name);
    buffer_append_text(&command->result.token, token);
    site_await(pending, hosted_found(&pool->hosting, name, founding, guests));
    catalog_add(pool->catalog, pending->subject);
    return false;
}

static bool finish_founding(const SiteParts *site, SiteCommand *pending) {
    Result *result = &pending->command->result;
    if (hosted_state(pending->subject) == HOSTED_NEW)
        return false;
    result->error = *hosted_failure(pending->subject);
    if (result->error.code == ERROR_NONE)
        log_act(site, pending->command, "created", pending->subject);
    return true;
}

static Role limit_guests(Hosted *source, Role most) {
    Role guests = hosted_info(source)->guests;
    return guests < most ? guests : most;
}

static Role choose_guests(const SiteCommand *pending) {
    const Request *request = &pending->command->request;
    if (request->sandbox)
        return ROLE_NONE;
    if (request->guests != ABSENT)
        return (Role)request->guests;
    // Nobody chose to close a sandbox, and it is kept so that it can be shown.
    if (!request->copy || hosted_is_sandbox(pending->from))
        return ROLE_EDITOR;
    return limit_guests(pending->from, ROLE_EDITOR);
}

bool create_board(const SiteParts *site, SiteCommand *pending) {
    if (pending->subject)
        return finish_founding(site, pending);
    const Command *command = pending->command;
    const Request *request = &command->request;
    if (!request->sandbox && !catalog_is_complete(site->boards.catalog))
        return false;
    if (request->guests == ROLE_ADMIN && !command_runs_site(command))
        return site_refuse(pending, ERROR_FORBIDDEN, "only an admin may make guests admins");
    if (request->name && board_name_is_of_archive(request->name))
        return site_refuse(pending, ERROR_BAD_REQUEST,
                           "names that begin with " ARCHIVE_PREFIX " are kept for seasons");
    if (request->name && (catalog_find(site->boards.catalog, request->name) ||
                          catalog_find(site->sandboxes.catalog, request->name)))
        return site_refuse(pending, ERROR_CONFLICT, "there is a board called %s already",
                           request->name);

    Founding *founding = &pending->founding;
    snprintf(founding->title, NAME_SIZE, "%s", request->title ? request->title : "");
    founding->listed = request->listed;
    founding->card.sponsor = find_sponsor(pending->from, command);
    if (request->sandbox)
        sandboxes_restart_clock(command->seed);
    memcpy(founding->card.maker.name, command->player.name, NAME_SIZE);
    char name[TOKEN_SIZE];
    char token[TOKEN_SIZE];
    generate_name(name);
    secret_make_token(token);
    return begin_founding(site, pending, request->name ? request->name : name, token,
                          choose_guests(pending));
}

// Templates

bool creation_is_copy_of(const Hosted *board, const Digest *secret) {
    return secret_equal(&hosted_card(board)->template_secret, secret);
}

Hosted *creation_find_copy(const SiteParts *site, const Hosted *template, const char *name,
                           Error *error) {
    Hosted *copy = catalog_find(site->boards.catalog, name);
    Digest secret = secret_digest(hosted_card(template)->secret);
    if (copy && creation_is_copy_of(copy, &secret))
        return copy;
    error_format(error, ERROR_NOT_FOUND, "this board has no copy called %s", name);
    return NULL;
}

static Hosted *find_pupils_copy(const SiteParts *site, const Digest *secret, const Digest *key) {
    Hosted *board;
    for (size_t at = 0; (board = catalog_next(site->boards.catalog, &at));)
        if (creation_is_copy_of(board, secret) && secret_equal(&hosted_card(board)->maker.key, key))
            break;
    return board;
}

// A pupil's token is derived from their key, so it can be given again although neither is stored.
static bool begin_copy(const SiteParts *site, SiteCommand *pending, const Digest *secret,
                       const Digest *key) {
    const Command *command = pending->command;
    const Request *request = &command->request;
    char name[TOKEN_SIZE];
    char token[TOKEN_SIZE];
    generate_name(name);
    secret_derive_token(hosted_card(pending->from)->secret, name, token);
    Card *card = &pending->founding.card;
    card->template_secret = *secret;
    card->template_token = secret_digest(token);
    card->maker = (Player){.has_key = true, .key = *key};
    snprintf(card->maker.name, NAME_SIZE, "%s",
             request->name ? request->name : command->player.name);
    memcpy(pending->founding.title, hosted_info(pending->from)->title, NAME_SIZE);
    secret_derive_token(request->key, name, token);
    return begin_founding(site, pending, name, token, limit_guests(pending->from, ROLE_VIEWER));
}

// If the board could not take a seed, the command has its error, but there may be no need of one.
bool take_copy(const SiteParts *site, SiteCommand *pending) {
    if (pending->subject)
        return finish_founding(site, pending);
    Result *result = &pending->command->result;
    if (result->error.code == ERROR_FORBIDDEN)
        return true;
    if (!catalog_is_complete(site->boards.catalog))
        return false;
    Digest secret = secret_digest(hosted_card(pending->from)->secret);
    Digest key = secret_digest(pending->command->request.key);
    Hosted *copy = find_pupils_copy(site, &secret, &key);
    if (!copy)
        return result->error.code || begin_copy(site, pending, &secret, &key);
    if (hosted_state(copy) == HOSTED_NEW)
        return false;
    char token[TOKEN_SIZE];
    secret_derive_token(pending->command->request.key, hosted_info(copy)->name, token);
    result->error = (Error){0};
    buffer_append_text(&result->board, hosted_info(copy)->name);
    buffer_append_text(&result->token, token);
    return true;
}

// Deleting

// NULL, with the command's error set, unless there is one that its sender may delete.
static Hosted *find_doomed(const SiteParts *site, const SiteCommand *pending) {
    const char *name = pending->command->request.board;
    Error *error = &pending->command->result.error;
    if (!name && pending->from == site->main) {
        error_format(error, ERROR_FORBIDDEN, "the main board cannot be deleted");
        return NULL;
    }
    if (!name || strcmp(name, hosted_info(pending->from)->name) == 0)
        return pending->from;
    Hosted *board = catalog_find(site->boards.catalog, name);
    if (board && hosted_source(board) == pending->from)
        return board;
    if (!command_runs_site(pending->command))
        return creation_find_copy(site, pending->from, name, error);
    if (!board)
        error_format(error, ERROR_NOT_FOUND, "there is no board called %s", name);
    return board;
}

bool delete_board(const SiteParts *site, SiteCommand *pending) {
    Command *command = pending->command;
    if (!pending->subject) {
        // Which boards are its copies or archives is known only once all have been read.
        if (!hosted_is_sandbox(pending->from) && !catalog_is_complete(site->boards.catalog))
            return false;
        Hosted *board = find_doomed(site, pending);
        if (!board)
            return true;
        site_await(pending, board);
        hosted_delete(board);
    }
    if (hosted_state(pending->subject) == HOSTED_DELETED)
        log_act(site, command, "deleted", pending->subject);
    else if (hosted_is_busy(pending->subject))
        return false;
    else
        command->result.error = *hosted_failure(pending->subject);
    return true;
}
