pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)

add_library(board_harness STATIC disk.c model.c model_requests.c harness.c ../../support/reference.c)
target_link_libraries(board_harness PUBLIC board scene PkgConfig::CMOCKA PkgConfig::SQLITE)
target_include_directories(board_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

lifeboard_test(test_board_histories USES board_harness)
lifeboard_test(test_board_faults USES board_harness)
lifeboard_test(test_board_limits USES board_harness)
lifeboard_test(test_board_memory USES board_harness)
lifeboard_test(test_board_order USES board_harness)
lifeboard_test(test_board_records USES board_harness)
lifeboard_test(test_board_running USES board_harness)
lifeboard_test(test_board_threads USES board_harness THREADED)
