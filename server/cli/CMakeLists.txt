find_package(PNG REQUIRED)

lifeboard_module(cli
    SOURCES
        backup.c
        cli.c
        data_folder.c
        exit.c
        help.c
        options.c
        run.c
        run_output.c
        run_png.c
        run_progress.c
    USES
        base
        pattern
        store
        system
    LINKS
        PNG::PNG)
