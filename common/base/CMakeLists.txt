lifeboard_module(base SOURCES bucket.c buffer.c error.c map.c memory.c spans.c text.c)
