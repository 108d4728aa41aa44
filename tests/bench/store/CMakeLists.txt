add_library(slow_sync MODULE slow_sync.c)
target_link_libraries(slow_sync PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(slow_sync PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
