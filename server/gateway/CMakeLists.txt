lifeboard_module(gateway
    SOURCES bandwidth.c gateway.c lobby.c metrics.c outbox.c receiver.c sender.c
    USES site room view system
    LINKS m)
