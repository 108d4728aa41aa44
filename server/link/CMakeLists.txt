pkg_check_modules(NATS REQUIRED IMPORTED_TARGET libnats>=3.4)

lifeboard_module(link
    SOURCES claim.c link.c nats.c nats_client.c nats_settings.c packet.c packet_queue.c
    USES base system
    LINKS PkgConfig::NATS Threads::Threads)
