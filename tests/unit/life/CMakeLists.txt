add_library(scene STATIC scene.c)
target_link_libraries(scene PUBLIC life)

lifeboard_test(test_reference SOURCES ../../support/reference.c USES scene)
