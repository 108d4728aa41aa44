pkg_check_modules(CRYPTO REQUIRED IMPORTED_TARGET libcrypto)

lifeboard_module(system
    SOURCES clock.c log.c secret.c
    USES base protocol
    LINKS PkgConfig::CRYPTO)
