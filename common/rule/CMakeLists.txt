lifeboard_module(rule
    SOURCES
        boundaries.c
        grid.c
        letters.c
        map_notation.c
        names.c
        notation.c
        rule.c
        topology.c
    USES base cells)
