pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)

add_library(board_rig STATIC disk.c model.c model_requests.c rig.c ../../support/reference.c)
target_link_libraries(board_rig PUBLIC board PkgConfig::CMOCKA PkgConfig::SQLITE)
target_include_directories(board_rig PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

lifeboard_test(test_board_histories USES board_rig)
lifeboard_test(test_board_faults USES board_rig)
lifeboard_test(test_board_limits USES board_rig)
lifeboard_test(test_board_memory USES board_rig)
lifeboard_test(test_board_order USES board_rig)
lifeboard_test(test_board_records USES board_rig)
lifeboard_test(test_board_running USES board_rig)
lifeboard_test(test_board_threads USES board_rig THREADED)
