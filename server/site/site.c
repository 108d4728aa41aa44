// Puts the site together, and hands its requests to their handlers.
#include "site/site.h"

#include "base/memory.h"
#include "site/agenda.h"
#include "site/archives.h"
#include "site/creation.h"
#include "site/directory.h"
#include "site/sandboxes.h"
#include "store/site/blank.h"
#include "system/limits.h"

#include <stdlib.h>

struct Site {
    SiteParts parts;
    Agenda *agenda;
    Blank *blank;
    Random seeds;
    BoardThreads executors;
    Executor *chores;
    ViewUsage view_usage;
    TAILQ_HEAD(, SiteCommand) pending; // oldest first
    int64_t credentials_version;       // that the rooms know of
    bool is_closing;
};

// Requests

typedef struct HandlerRow {
    SiteHandler *handler;
    bool takes_failures; // of the room's or the board's
} HandlerRow;

static const HandlerRow ROWS[REQUEST_TYPE_COUNT] = {
    [REQUEST_CREATE_BOARD] = {create_board, false}, [REQUEST_TAKE_COPY] = {take_copy, true},
    [REQUEST_DELETE_BOARD] = {delete_board, false}, [REQUEST_BOARDS] = {list_boards, false},
    [REQUEST_COPIES] = {list_copies, false},        [REQUEST_SHOW_COPY] = {show_copy, false},
    [REQUEST_END_SEASON] = {end_season, false},     [REQUEST_FILE_SEASON] = {file_season, true},
    [REQUEST_SEASONS] = {list_seasons, false},
};

static bool try_to_answer(Site *site, SiteCommand *pending) {
    Command *command = pending->command;
    const HandlerRow *row = &ROWS[command->request.type];
    // A catalogue that is closing has stopped reading, and would give wrong answers.
    if (site->is_closing && !pending->subject)
        error_format(&command->result.error, ERROR_CANCELLED, "the server is stopping");
    else if ((!command->result.error.code || row->takes_failures) &&
             !row->handler(&site->parts, pending))
        return false;
    TAILQ_REMOVE(&site->pending, pending, link);
    room_answer(hosted_room(pending->from), command);
    hosted_release(pending->from);
    if (pending->subject)
        hosted_release(pending->subject);
    free(pending);
    return true;
}

// One may have been waiting for a later one.
static void answer_pending(Site *site) {
    for (bool has_answered = true; has_answered;) {
        has_answered = false;
        for (SiteCommand *each = TAILQ_FIRST(&site->pending), *next; each; each = next) {
            next = TAILQ_NEXT(each, link);
            has_answered |= try_to_answer(site, each);
        }
    }
}

static void take_command(void *context, Hosted *from, Command *command) {
    Site *site = context;
    SiteCommand *pending = memory_alloc(sizeof *pending);
    pending->command = command;
    pending->from = from;
    hosted_hold(from);
    TAILQ_INSERT_TAIL(&site->pending, pending, link);
    if (try_to_answer(site, pending))
        answer_pending(site);
}

static bool admit(void *context, Hosted *from, Command *command) {
    const SiteParts *parts = &((Site *)context)->parts;
    if (command->request.type == REQUEST_END_SEASON)
        return archives_admit(parts, command);
    return command_makes_sandbox(command)
               ? sandboxes_admit(parts, command)
               : creation_check_role(parts, from, command, &command->result.error);
}

static Vacancy find_vacancy(void *context, const Card *card, size_t world_bytes) {
    return catalog_find_vacancy(((Site *)context)->parts.boards.catalog, card, world_bytes);
}

static Hosted *find_board(void *context, const char *name) {
    const SiteParts *parts = &((Site *)context)->parts;
    return name[0] ? catalog_find(parts->boards.catalog, name) : parts->main;
}

static void note_change(void *context, Hosted *board) {
    Site *site = context;
    Pool *pool = hosted_is_sandbox(board) ? &site->parts.sandboxes : &site->parts.boards;
    if (hosted_state(board) == HOSTED_DELETED && !hosted_is_sandbox(board))
        archives_delete(&site->parts, board, INT64_MAX);
    catalog_note_change(pool->catalog, board);
    answer_pending(site);
}

// Work

typedef struct Walk {
    size_t board, sandbox;
} Walk;

// Walks all but the main board.
static Hosted *next_board(const Site *site, Walk *walk) {
    Hosted *board = catalog_next(site->parts.boards.catalog, &walk->board);
    return board ? board : catalog_next(site->parts.sandboxes.catalog, &walk->sandbox);
}

static void work_on_boards(Site *site) {
    agenda_work(site->agenda, clock_now_ns(&site->parts.clock), hosted_work);
}

static bool has_new_credentials(const Site *site) {
    return site->credentials_version != credentials_version(site->parts.credentials);
}

void site_work(Site *site) {
    work_on_boards(site);
    catalog_work(site->parts.boards.catalog);
    catalog_work(site->parts.sandboxes.catalog);
    if (!has_new_credentials(site))
        return;
    site->credentials_version = credentials_version(site->parts.credentials);
    hosted_review(site->parts.main);
    Hosted *board;
    for (Walk walk = {0}; (board = next_board(site, &walk));)
        hosted_review(board);
    work_on_boards(site);
}

int64_t site_deadline_ns(const Site *site) {
    if (has_new_credentials(site))
        return AT_ONCE_NS;
    return number_min(agenda_deadline_ns(site->agenda),
                      number_min(catalog_deadline_ns(site->parts.boards.catalog),
                                 catalog_deadline_ns(site->parts.sandboxes.catalog)));
}

int64_t site_run_boards(Site *site) {
    int64_t due_ns = hosted_run_board(site->parts.main);
    Hosted *board;
    for (Walk walk = {0}; (board = next_board(site, &walk));)
        due_ns = number_min(due_ns, hosted_run_board(board));
    return due_ns;
}

Hosted *site_main_board(const Site *site) {
    return site->parts.main;
}

Hosted *site_find_board(const Site *site, const char *name) {
    if (!name[0])
        return site->parts.main;
    Hosted *board = catalog_find(site->parts.boards.catalog, name);
    if (!board)
        board = catalog_find(site->parts.sandboxes.catalog, name);
    return board && hosted_state(board) != HOSTED_NEW ? board : NULL;
}

void site_name_boards(const Site *site, NameWatcher watcher) {
    Hosted *board;
    for (Walk walk = {0}; (board = next_board(site, &walk));)
        watcher.note(watcher.context, hosted_info(board)->name, true);
}

void site_watch_names(Site *site, NameWatcher watcher) {
    site->parts.boards.hosting.names = site->parts.sandboxes.hosting.names = watcher;
}

const ViewUsage *site_view_usage(const Site *site) {
    return &site->view_usage;
}

SiteStats site_stats(Site *site) {
    return (SiteStats){catalog_count_up(site->parts.boards.catalog),
                       catalog_count_up(site->parts.sandboxes.catalog)};
}

// Its life

// On a machine of up to 16 cores, these and the network's come to under 64 threads.
static void create_executors(Site *site, int threads, int busy_threads) {
    site->executors = (BoardThreads){
        .turns = executor_create((ExecutorConfig){"boards", threads, busy_threads, 20}),
        .stores = executor_create((ExecutorConfig){"stores", 2, 2, 6}),
        .admin_patterns = executor_create((ExecutorConfig){"admin patterns", 1, 1, 0}),
        .guest_patterns =
            executor_create((ExecutorConfig){"guest patterns", busy_threads, busy_threads, 0}),
        .analyses = executor_create((ExecutorConfig){"analyses", 1, 1, 0}),
    };
    site->chores = executor_create((ExecutorConfig){"site", 2, 2, 7});
}

// Those with no folder are sandboxes.
static void create_pool(Site *site, Pool *pool, const SiteConfig *config, PoolConfig own,
                        const char *folder) {
    own.quotas.are_sandboxes = !folder;
    pool->commons = commons_create(&own.quotas);
    pool->board_config = (BoardConfig){
        .clock = config->clock,
        .log = config->log,
        .limiter = config->limiter,
        .threads = 1,
        .executors = site->chores ? &site->executors : NULL,
        .max_memory_bytes = own.quotas.board_memory_bytes,
        .max_history_bytes = (size_t)((double)own.quotas.board_disk_bytes * BOARD_HISTORY_PART),
        .guests = ABSENT,
        .commons = pool->commons,
        .interval_ms = config->interval_ms,
    };
    pool->hosting = (Hosting){
        .folder = folder,
        .room = {.clock = config->clock,
                 .log = config->log,
                 .limiter = config->limiter,
                 .credentials = config->credentials,
                 .view_usage = &site->view_usage,
                 .max_bandwidth = config->max_bandwidth},
        .board = &pool->board_config,
        .seeds = &site->seeds,
        .blank = site->blank,
        .agenda = site->agenda,
        .chores = site->chores,
        .idle_ns = own.idle_ms * MILLISECOND_NS,
        .context = site,
        .admit = admit,
        .take = take_command,
        .find_vacancy = find_vacancy,
        .find = find_board,
        .changed = note_change,
    };
    pool->catalog =
        catalog_create(&(CatalogConfig){&pool->hosting, pool->commons, config->max_loaded,
                                        config->unedited_days, config->edited_days});
}

static void destroy_pool(Pool *pool) {
    catalog_destroy(pool->catalog);
    commons_destroy(pool->commons);
}

static Site *create(const SiteConfig *config) {
    Site *site = memory_alloc(sizeof *site);
    TAILQ_INIT(&site->pending);
    site->blank = blank_create();
    site->agenda = agenda_create();
    agenda_set_notify(site->agenda, config->notify);
    if (config->threads > 0)
        create_executors(site, config->threads, config->busy_threads);
    site->parts = (SiteParts){
        .clock = config->clock,
        .log = config->log,
        .limiter = config->limiter,
        .credentials = config->credentials,
        .creators = config->creators,
    };
    create_pool(site, &site->parts.boards, config, config->boards, config->folder);
    create_pool(site, &site->parts.sandboxes, config, config->sandboxes, NULL);
    return site;
}

Site *site_open(const SiteConfig *config, BoardConfig main, bool *was_stored, Error *error) {
    Site *site = create(config);
    const Pool *boards = &site->parts.boards;
    site->seeds = (Random){main.seed};
    main.clock = config->clock;
    main.log = config->log;
    main.limiter = config->limiter;
    main.executors = boards->board_config.executors;
    site->parts.main = hosted_open_main(&boards->hosting, &main, was_stored, error);
    // The main board comes first, since its lock covers the others and its backup may hold them.
    if (!site->parts.main || (config->folder && !catalog_load(boards->catalog, error))) {
        site_destroy(site);
        return NULL;
    }
    if (main.executors)
        hosted_start_main(site->parts.main);
    return site;
}

// Returns whether they all are. The main board is the last, since its lock covers the others.
static bool put_boards_away(Site *site) {
    bool are_sandboxes_gone = catalog_close(site->parts.sandboxes.catalog);
    if (!catalog_close(site->parts.boards.catalog) || !are_sandboxes_gone ||
        !TAILQ_EMPTY(&site->pending))
        return false;
    hosted_sleep(site->parts.main);
    return !hosted_is_busy(site->parts.main);
}

static void close_boards(Site *site) {
    site->is_closing = true;
    answer_pending(site); // some wait for no chore
    Agenda *agenda = site->agenda;
    Wakeup *wakeup = wakeup_create();
    agenda_set_notify(agenda, wakeup_notify(wakeup));
    notify_call(wakeup_notify(wakeup)); // for what was notified before
    while (!put_boards_away(site)) {
        wakeup_wait(wakeup, agenda_deadline_ns(agenda) - clock_now_ns(&site->parts.clock));
        work_on_boards(site);
    }
    agenda_set_notify(agenda, (Notify){0});
    wakeup_destroy(wakeup);
}

void site_destroy(Site *site) {
    if (!site)
        return;
    if (site->parts.main) {
        close_boards(site);
        hosted_destroy(site->parts.main);
    }
    destroy_pool(&site->parts.boards);
    destroy_pool(&site->parts.sandboxes);
    executor_destroy(site->chores);
    executor_destroy(site->executors.turns);
    executor_destroy(site->executors.stores);
    executor_destroy(site->executors.admin_patterns);
    executor_destroy(site->executors.guest_patterns);
    executor_destroy(site->executors.analyses);
    agenda_destroy(site->agenda);
    blank_destroy(site->blank);
    free(site);
}
