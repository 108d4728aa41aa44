lifeboard_module(view
    SOURCES
        audience.c
        chunk_version.c
        feed.c
        message.c
        mirror.c
        pacer.c
        presence.c
        shared_text.c
        update.c
        views.c
        watch_limits.c
    USES channel protocol system)
