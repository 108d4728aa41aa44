add_library(scene STATIC scene.c)
target_link_libraries(scene PUBLIC life)

lifeboard_test(test_reference SOURCES random_rule.c ../../support/reference.c USES scene)
lifeboard_test(test_world SOURCES golden.c ../../support/reference.c USES scene)
lifeboard_test(test_families USES scene)
lifeboard_test(test_boundaries USES scene THREADED)
lifeboard_test(test_leaps USES scene)
lifeboard_test(test_choice USES life)
lifeboard_test(test_quadtree USES scene)
lifeboard_test(test_threads SOURCES golden.c random_rule.c USES scene THREADED)

# The `aarch64` script builds this for itself. Here it is only kept compiling, and known to linters.
add_executable(life_golden golden_main.c golden.c)
target_link_libraries(life_golden PRIVATE scene)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    lifeboard_test(test_avx512 SOURCES emulated_avx512.c golden.c USES scene)
    set_source_files_properties(emulated_avx512.c PROPERTIES COMPILE_OPTIONS
                                "-mavx2;-fno-sanitize=all")
endif()
