find_package(PNG REQUIRED)

lifeboard_module(cli
    SOURCES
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
        system
    LINKS
        PNG::PNG)
