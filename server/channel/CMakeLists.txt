lifeboard_module(channel
    SOURCES access_list.c channel.c command.c event.c frame.c watchlist.c
    USES protocol system
    LINKS Threads::Threads)
