lifeboard_module(analysis
    SOURCES
        report.c
    USES base cells rule life pattern)
