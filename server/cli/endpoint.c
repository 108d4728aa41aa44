// What `serve` and `relay` both set up.
#include "cli/endpoint.h"

#include <string.h>

static NatsSettings nats_settings(const EndpointSettings *settings) {
    return (NatsSettings){
        .urls = settings->nats_urls.items,
        .url_count = settings->nats_urls.count,
        .site = settings->nats_site,
        .creds = settings->nats_creds,
        .ca_file = settings->nats_ca_file,
        .cert = settings->nats_cert,
        .key = settings->nats_key,
    };
}

static bool read_origins(Endpoint *endpoint, Error *error) {
    const EndpointSettings *settings = endpoint->settings;
    NetConfig *config = &endpoint->net_config;
    for (size_t i = 0; i < settings->origins.count; i++) {
        const char *text = settings->origins.items[i];
        if (strcmp(text, "*") == 0)
            config->allow_any_origin = true;
        else if (!url_parse(text, &endpoint->origins[config->origin_count++], error))
            return error_set(error, error->code, "--allow-origin: %s", error->message);
    }
    if (!settings->access.public_url)
        return true;
    Url *public_url = &endpoint->origins[config->origin_count++];
    config->public_url = public_url;
    return access_public_url(&settings->access, &(Url){0}, public_url, error);
}

bool endpoint_configure(Endpoint *endpoint, EndpointSettings *settings, Error *error) {
    endpoint->settings = settings;
    endpoint->log = (Log){.stream = stderr, .level = (LogLevel)settings->log_level};
    endpoint->listener.is_shared = settings->share_port;
    endpoint->net_config = (NetConfig){
        .listener = &endpoint->listener,
        .tls_cert = settings->access.tls_cert,
        .tls_key = settings->tls_key,
        .http_timeout_ns = settings->http_timeout_ms * MILLISECOND_NS,
        .ping_interval_ns = settings->ping_interval_ms * MILLISECOND_NS,
        .origins = endpoint->origins,
        .proxies = endpoint->proxies,
        .proxy_count = settings->proxies.count,
        .clock = clock_system(),
        .log = endpoint->log,
    };
    if (!settings->access.tls_cert != !settings->tls_key)
        return error_set(error, ERROR_BAD_REQUEST, "--tls-cert and --tls-key need each other");
    for (size_t i = 0; i < settings->proxies.count; i++)
        if (!ip_parse_range(settings->proxies.items[i], &endpoint->proxies[i], error))
            return error_set(error, error->code, "--trusted-proxy: %s", error->message);
    NatsSettings nats = nats_settings(settings);
    return read_origins(endpoint, error) && nats_settings_check(&nats, error);
}

bool endpoint_listen(Endpoint *endpoint, Limiter *limiter, size_t max_boards, Error *error) {
    Access *access = &endpoint->settings->access;
    endpoint->net_config.limiter = limiter;
    endpoint->net_config.capacity =
        net_reserve_descriptors((size_t)endpoint->settings->max_clients, max_boards);
    if (!listener_open(&endpoint->listener, access->hosts.items, access->hosts.count,
                       (int)access->port, error))
        return false;
    access->port = endpoint->listener.port;
    endpoint->net = net_create(&endpoint->net_config, error);
    return endpoint->net;
}

bool endpoint_join_nats(Endpoint *endpoint, bool is_server, Error *error) {
    if (endpoint->settings->nats_urls.count == 0)
        return true;
    NatsConfig config = {
        .settings = nats_settings(endpoint->settings),
        .is_server = is_server,
        .notify = net_notify(endpoint->net),
        .log = endpoint->log,
    };
    endpoint->nats = nats_bus_open(&config, error);
    return endpoint->nats;
}

Gateway *endpoint_create_gateway(const Endpoint *endpoint, Backend backend) {
    return gateway_create(&(GatewayConfig){
        .backend = backend,
        .limiter = endpoint->net_config.limiter,
        .transport = net_transport(),
        .clock = clock_system(),
        .log = endpoint->log,
        .max_clients = endpoint->net_config.capacity.clients,
        .max_bandwidth = endpoint->settings->max_bandwidth,
    });
}

void endpoint_log_capacity(const Endpoint *endpoint) {
    size_t clients = endpoint->net_config.capacity.clients;
    if (clients < (size_t)endpoint->settings->max_clients)
        log_write(&endpoint->log, LOG_LEVEL_WARNING,
                  "the limit on open files leaves room for %zu clients; raise it (ulimit -Hn) for "
                  "more",
                  clients);
}

void endpoint_close(Endpoint *endpoint) {
    listener_close(&endpoint->listener);
    nats_bus_close(endpoint->nats);
    net_destroy(endpoint->net);
}
