# The library `rig`, for the room's tests and its fuzzer.
include_guard(GLOBAL)

pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET GLOBAL libcjson)
add_library(rig STATIC ${CMAKE_CURRENT_LIST_DIR}/rig.c ${CMAKE_CURRENT_LIST_DIR}/screen.c
                       ${CMAKE_CURRENT_LIST_DIR}/unpack.c ${CMAKE_CURRENT_LIST_DIR}/wire.c)
target_link_libraries(rig PUBLIC gateway relay PkgConfig::CJSON)
