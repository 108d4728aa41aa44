pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(CRYPTO REQUIRED IMPORTED_TARGET libcrypto)

lifeboard_module(cli
    SOURCES
        access.c
        backup.c
        cli.c
        ctl/commands.c
        ctl/ctl.c
        ctl/options.c
        ctl/output.c
        ctl/reply.c
        ctl/request.c
        ctl/session.c
        data_folder.c
        exit.c
        greeting.c
        help.c
        options.c
        run.c
        run_identify.c
        run_output.c
        run_picture.c
        run_progress.c
        serve.c
        serve_options.c
    USES
        analysis
        base
        net
        paint
        pattern
        store
        system
    LINKS
        PkgConfig::CJSON
        PkgConfig::CRYPTO)
