pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

lifeboard_module(protocol
    SOURCES
        records.c
    USES base life
    LINKS PkgConfig::CJSON)
