// `lifeboard relay`: puts a gateway and the network in front of a server that it reaches by NATS.
#include "cli/relay.h"

#include "base/memory.h"
#include "cli/endpoint.h"
#include "cli/greeting.h"
#include "relay/relay.h"

#include <stdlib.h>

#define SERVER_WAIT_NS (2 * SECOND_NS)

static const Option OPTIONS[] = {
    ADDRESS_OPTIONS("The relay"),
    {"share-port", NULL, OPTION_SWITCH, ENDPOINT_FIELD(share_port),
     "let this user's other relays listen on the same port", .preset = "off"},
    TLS_CERT_OPTION,
    ENDPOINT_OPTIONS,
    CONNECTION_LIMIT_OPTIONS,
    NATS_OPTIONS,
};

static const Usage USAGE = {
    .command = "relay",
    .description = "Serves the boards of a `lifeboard serve --nats URL` to more people than that "
                   "can take by itself. It keeps no data. Each flag is also an environment "
                   "variable, such as LIFEBOARD_NATS for --nats, and the flag wins.",
    .options = OPTIONS,
    .option_count = ARRAY_LENGTH(OPTIONS),
    .has_variables = true,
};

typedef struct Process {
    EndpointSettings settings;
    Endpoint endpoint;
    Limiter *limiter;
    Relay *relay;
    Gateway *gateway;
} Process;

// The checks whose failure is wrong usage.
static bool check_settings(Process *process, Error *error) {
    if (process->settings.nats_urls.count == 0)
        return error_set(error, ERROR_BAD_REQUEST, "relay needs --nats, as its server has it");
    return endpoint_configure(&process->endpoint, &process->settings, error);
}

static bool run(Process *process, Error *error) {
    const EndpointSettings *settings = &process->settings;
    Endpoint *endpoint = &process->endpoint;
    Clock clock = clock_system();
    int64_t ready_ns = clock_now_ns(&clock) + SERVER_WAIT_NS;
    // Rates are the server's to keep.
    process->limiter = limiter_create(
        &(LimiterConfig){.clock = clock, .max_per_address = (size_t)settings->max_per_address});
    if (!endpoint_listen(endpoint, process->limiter, 0, error) ||
        !endpoint_join_nats(endpoint, false, error))
        return false;
    process->relay = relay_create(&(RelayConfig){
        .bus = nats_bus(endpoint->nats),
        .limiter = process->limiter,
        .clock = clock,
        .log = endpoint->log,
        .max_bandwidth = settings->max_bandwidth,
    });
    process->gateway = endpoint_create_gateway(endpoint, relay_backend(process->relay));
    log_write(&endpoint->log, LOG_LEVEL_INFO, "lifeboard " LIFEBOARD_VERSION ": a relay");
    endpoint_log_capacity(endpoint);

    net_await_backend(endpoint->net, process->gateway, ready_ns - clock_now_ns(&clock));
    if (!gateway_is_reachable(process->gateway))
        log_write(&endpoint->log, LOG_LEVEL_WARNING,
                  "no server has answered for the site \"%s\" yet; it needs the same --nats and "
                  "--nats-site",
                  settings->nats_site);
    greeting_print_address(&settings->access, &endpoint->listener);
    net_run(endpoint->net, process->gateway, NULL);
    return true;
}

static void destroy(Process *process) {
    gateway_destroy(process->gateway);
    relay_destroy(process->relay);
    endpoint_close(&process->endpoint);
    limiter_destroy(process->limiter);
    free(process);
}

ExitStatus relay_main(int argc, char **argv) {
    Process *process = memory_alloc(sizeof *process);
    ExitStatus status = EXIT_STATUS_DONE;
    Operands operands;
    Error error;
    if (options_parse(&USAGE, argc, argv, &process->settings, &operands, &status)) {
        if (!check_settings(process, &error))
            status = exit_usage("relay", &error);
        else if (!run(process, &error))
            status = exit_failed(&error);
    }
    destroy(process);
    return status;
}
