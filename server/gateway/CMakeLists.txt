lifeboard_module(gateway
    SOURCES bandwidth.c direct.c gateway.c metrics.c outbox.c pieces.c queries.c receiver.c
        sender.c session.c
    USES site room view system
    LINKS m)
