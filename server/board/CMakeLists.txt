file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

lifeboard_module(board
    SOURCES ${sources}
    USES base cells rule life paint pattern analysis protocol channel store system
    LINKS Threads::Threads)
