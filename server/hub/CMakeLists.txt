lifeboard_module(hub
    SOURCES
        audit.c
        bandwidth.c
        commands.c
        connection.c
        door.c
        feed.c
        http.c
        hub.c
        intake.c
        message.c
        metrics.c
        mirror.c
        moderation.c
        order.c
        outbox.c
        output.c
        pacer.c
        players.c
        presence.c
        requests.c
        rest.c
        rota.c
        shared_text.c
        sweep.c
    USES board system protocol
    LINKS m)
