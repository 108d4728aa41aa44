lifeboard_module(cells
    SOURCES
        chunk.c
        shape.c
    USES base)
