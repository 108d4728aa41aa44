add_library(store_test_files STATIC files.c)
target_link_libraries(store_test_files PUBLIC board_harness)
target_compile_definitions(store_test_files PUBLIC FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")

lifeboard_test(test_store_damage USES store_test_files)
lifeboard_test(test_store_files USES store_test_files)
lifeboard_test(test_store_space USES store_test_files)
lifeboard_test(test_store_wal USES store_test_files)
