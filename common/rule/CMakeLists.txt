lifeboard_module(rule
    SOURCES
        grid.c
        letters.c
        map_notation.c
        names.c
        notation.c
        rule.c
        topology.c
    USES base cells)
