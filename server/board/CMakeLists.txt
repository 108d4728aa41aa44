file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

lifeboard_module(board
    SOURCES ${sources}
    USES base cells rule life pattern analysis protocol channel store system
    LINKS Threads::Threads)
