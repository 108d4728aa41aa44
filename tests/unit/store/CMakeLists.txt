lifeboard_test(test_store_files USES board_rig)
target_compile_definitions(test_store_files PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
