lifeboard_module(site
    SOURCES site.c
    USES room board)
