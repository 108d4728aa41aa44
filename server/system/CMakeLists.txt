pkg_check_modules(CRYPTO REQUIRED IMPORTED_TARGET libcrypto)

lifeboard_module(system
    SOURCES clock.c executor.c file.c heap.c limiter.c log.c machine.c secret.c wakeup.c worker.c
    USES base protocol
    LINKS PkgConfig::CRYPTO Threads::Threads m)
