// `lifeboard serve`: puts the site, the gateway and the network together.
//
// Whatever may be wrong with the flags, the files or the port is found before the board is opened,
// so that a start which fails has changed nothing.
#include "cli/serve.h"

#include "base/memory.h"
#include "cli/endpoint.h"
#include "cli/greeting.h"
#include "cli/serve_options.h"
#include "system/file.h"
#include "system/secret.h"

#include <stdlib.h>

// For the main board's archives, which --max-boards does not count.
#define SPARE_AWAKE_BOARDS 8

typedef struct Server {
    ServeSettings settings;
    Endpoint endpoint;
    Rule rule;
    Pattern pattern;
    char folder[PATH_MAX];
    AdminToken token;

    Limiter *limiter;
    Credentials *credentials;
    Site *site;
    bool was_stored;
    Direct *direct;
    Gateway *gateway;
    Origin *origin; // NULL without --nats
} Server;

// The checks whose failure is wrong usage.
static bool check_settings(Server *server, Error *error) {
    ServeSettings *settings = &server->settings;
    if (settings->rule && !rule_parse(settings->rule, &server->rule, error))
        return error_set(error, error->code, "--rule: %s", error->message);
    return endpoint_configure(&server->endpoint, &settings->endpoint, error);
}

static bool read_pattern(Server *server, Error *error) {
    const char *path = server->settings.pattern;
    if (!path)
        return true;
    // A world takes at least twice the memory of its shape.
    PatternLimits limits = {PATTERN_MAX_TEXT_BYTES, server->settings.max_memory / 2};
    const Rule *rule = server->settings.rule ? &server->rule : NULL;
    Buffer text = {0};
    if (!file_read(path, limits.max_text_bytes, &text, error))
        return error_set(error, error->code, "%s; check --pattern", error->message);
    bool ok = pattern_read_with(text.data, text.length, &limits,
                                (PatternOptions){.forced_rule = rule, .may_give_tree = true},
                                &server->pattern, error) ||
              error_set(error, error->code, "%s: %s", path, error->message);
    buffer_free(&text);
    return ok;
}

static bool make_folder(Server *server, Error *error) {
    if (!data_folder_resolve(server->settings.endpoint.access.data, server->folder, error))
        return false;
    return file_make_folder(server->folder, error) ||
           error_set(error, error->code,
                     "%s; let this user write there, or name another with --data", error->message);
}

static PoolConfig configure_boards(const ServeSettings *settings) {
    return (PoolConfig){
        .quotas = {.max_boards = (size_t)settings->max_boards,
                   .max_per_address = (size_t)settings->boards_per_address,
                   .board_memory_bytes = settings->board_memory,
                   .site_memory_bytes = settings->site_memory,
                   .board_disk_bytes = settings->board_disk,
                   .site_disk_bytes = settings->site_disk,
                   .board_cpu_ms = settings->board_cpu_ms},
        .idle_ms = settings->board_idle_ms,
    };
}

static PoolConfig configure_sandboxes(const ServeSettings *settings) {
    return (PoolConfig){
        .quotas = {.max_boards = (size_t)settings->max_sandboxes,
                   .max_per_address = (size_t)settings->sandboxes_per_address,
                   .board_memory_bytes = settings->sandbox_memory,
                   .site_memory_bytes = settings->sandbox_total_memory / 2,
                   .board_disk_bytes = settings->sandbox_history,
                   .site_disk_bytes = settings->sandbox_total_memory / 2,
                   .board_cpu_ms = settings->sandbox_cpu_ms},
        .idle_ms = settings->sandbox_idle_ms,
    };
}

static SiteConfig configure_site(Server *server) {
    const ServeSettings *settings = &server->settings;
    return (SiteConfig){
        .folder = server->folder,
        .clock = clock_system(),
        .log = server->endpoint.log,
        .limiter = server->limiter,
        .credentials = server->credentials,
        .max_bandwidth = settings->endpoint.max_bandwidth,
        .threads = (int)settings->threads,
        .busy_threads = (int)settings->site_threads,
        .notify = net_notify(server->endpoint.net),
        .creators = (Role)settings->board_creators,
        .boards = configure_boards(settings),
        .sandboxes = configure_sandboxes(settings),
        .max_loaded = server->endpoint.net_config.capacity.boards,
        .interval_ms = DEFAULT_INTERVAL_MS,
        .unedited_days = settings->expire_unedited_days,
        .edited_days = settings->expire_days,
    };
}

static bool open_site(Server *server, Error *error) {
    const ServeSettings *settings = &server->settings;
    server->credentials = credentials_create(server->limiter, server->endpoint.log);
    SiteConfig site = configure_site(server);
    BoardConfig main = {
        .threads = (int)settings->threads,
        .max_memory_bytes = settings->max_memory,
        .max_history_bytes = settings->max_history,
        .seed = secret_make_seed(),
        .guests = settings->guests,
        .preset = (Preset)settings->preset,
        .fresh = settings->fresh,
        .pattern = settings->pattern ? &server->pattern : NULL,
        .rule = settings->rule ? &server->rule : NULL,
        .demo = settings->demo,
        .interval_ms =
            settings->interval_ms == ABSENT ? DEFAULT_INTERVAL_MS : settings->interval_ms,
        .start = settings->start,
    };
    server->site = site_open(&site, main, &server->was_stored, error);
    return server->site;
}

static bool store_token(void *access, const char *token, Error *error) {
    return access_store_token(access, token, error);
}

static void set_admin_token(Server *server) {
    Access *access = &server->settings.endpoint.access;
    if (server->token.source == TOKEN_NONE)
        access_make_token(access, &server->endpoint.log, &server->token);
    TokenFile file = {server->token.source == TOKEN_GIVEN ? NULL : store_token, access};
    credentials_set_admin_token(server->credentials, server->token.text.data, file);
}

static Origin *create_origin(const Server *server) {
    return origin_create(&(OriginConfig){
        .bus = nats_bus(server->endpoint.nats),
        .site = server->site,
        .direct = server->direct,
        .limiter = server->limiter,
        .clock = clock_system(),
        .log = server->endpoint.log,
        .seed = secret_make_seed(),
    });
}

static void log_start(const Server *server) {
    const ServeSettings *settings = &server->settings;
    const Log *log = &server->endpoint.log;
    bool was_stored = server->was_stored;
    const char *kernel;
    world_kernel_names(&kernel, 1);
    log_write(log, LOG_LEVEL_INFO, "lifeboard " LIFEBOARD_VERSION ", %s kernel: %s board in %s",
              kernel, was_stored ? "carrying on with the" : "a new", server->folder);
    if (was_stored &&
        (settings->pattern || settings->rule || settings->start || settings->interval_ms != ABSENT))
        log_write(log, LOG_LEVEL_WARNING,
                  "a stored board ignores --pattern, --rule, --interval-ms and --start; "
                  "add --fresh to save it and begin a new game with them");
    if (!was_stored && server->pattern.warning[0])
        log_write(log, LOG_LEVEL_WARNING, "%s: %s", settings->pattern, server->pattern.warning);
    endpoint_log_capacity(&server->endpoint);
    if (server->endpoint.net_config.capacity.boards < (size_t)settings->max_boards)
        log_write(log, LOG_LEVEL_WARNING,
                  "the limit on open files lets %zu boards be awake at once",
                  server->endpoint.net_config.capacity.boards);
}

static Limiter *create_limiter(const ServeSettings *settings) {
    return limiter_create(&(LimiterConfig){
        .clock = clock_system(),
        .request_rate = (double)settings->rate,
        .cell_rate = (double)settings->cell_rate,
        .max_per_address = (size_t)settings->endpoint.max_per_address,
        .max_memory_bytes = settings->max_memory,
        .max_history_bytes = settings->max_history,
    });
}

static bool serve(Server *server, Error *error) {
    server->limiter = create_limiter(&server->settings);
    if (!read_pattern(server, error) || !make_folder(server, error) ||
        !access_find_token(&server->settings.endpoint.access, &server->token, error) ||
        !endpoint_listen(&server->endpoint, server->limiter,
                         (size_t)server->settings.max_boards + SPARE_AWAKE_BOARDS, error) ||
        !endpoint_join_nats(&server->endpoint, true, error) || !open_site(server, error))
        return false;
    set_admin_token(server);
    server->direct = direct_create(server->site, server->limiter, clock_system());
    server->gateway = endpoint_create_gateway(&server->endpoint, direct_backend(server->direct));
    if (server->endpoint.nats)
        server->origin = create_origin(server);
    log_start(server);
    pattern_free(&server->pattern);

    greeting_print(&server->settings.endpoint.access, &server->endpoint.listener, &server->token);
    net_run(server->endpoint.net, server->gateway, server->origin);
    return true;
}

static void destroy(Server *server) {
    listener_close(&server->endpoint.listener);
    origin_destroy(server->origin);
    gateway_destroy(server->gateway);
    direct_destroy(server->direct);
    site_destroy(server->site);
    credentials_destroy(server->credentials);
    endpoint_close(&server->endpoint);
    limiter_destroy(server->limiter);
    pattern_free(&server->pattern);
    buffer_free(&server->token.text);
    free(server);
}

ExitStatus serve_main(int argc, char **argv) {
    Server *server = memory_alloc(sizeof *server);
    ExitStatus status = EXIT_STATUS_DONE;
    Error error;
    if (serve_options_parse(argc, argv, &server->settings, &status)) {
        if (!check_settings(server, &error))
            status = exit_usage("serve", &error);
        else if (!serve(server, &error))
            status = exit_failed(&error);
    }
    destroy(server);
    return status;
}
