lifeboard_module(life
    SOURCES
        chunk.c
        rule.c
        rule_letters.c
        rule_names.c
        rule_parse.c
        shape.c
        shape_world.c
    USES base
    LINKS Threads::Threads)
