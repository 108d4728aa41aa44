pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

lifeboard_module(store
    SOURCES backup.c budget.c chat.c checksums.c garbage.c images.c journal.c lines.c opening.c
        reserve.c roster.c saves.c schema.c seasons.c sql.c status.c store.c wal.c
        site/blank.c site/cards.c site/enclosure.c site/folders.c site/summary.c
    USES base protocol system channel
    LINKS PkgConfig::SQLITE PkgConfig::ZLIB)
