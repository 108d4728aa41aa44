lifeboard_module(site
    SOURCES agenda.c archives.c catalog.c chores.c creation.c directory.c hosted.c profile.c
        sandboxes.c site.c steward.c
    USES room board
    LINKS Threads::Threads)
