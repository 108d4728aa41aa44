lifeboard_module(life
    SOURCES
        chunk.c
    USES base
    LINKS Threads::Threads)
