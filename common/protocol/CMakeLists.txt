pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(CRYPTO REQUIRED IMPORTED_TARGET libcrypto)

lifeboard_module(protocol
    SOURCES
        analysis_json.c
        field.c
        frame_text.c
        json.c
        notice.c
        packed.c
        records.c
        request.c
        request_table.c
        result.c
    USES base cells rule life pattern analysis
    LINKS PkgConfig::CJSON PkgConfig::CRYPTO m)
