lifeboard_test(test_store_files USES board_harness)
target_compile_definitions(test_store_files PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
