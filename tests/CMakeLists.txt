# lifeboard_test(NAME [SOURCES helpers...] USES modules... [THREADED | LONG])
#
# Builds NAME.c as a cmocka test. THREADED ones also run under the thread sanitizer. LONG ones are
# left out under the address sanitizer, where they would take minutes.
function(lifeboard_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "THREADED;LONG" "" "SOURCES;USES")
    add_executable(${name} ${name}.c ${test_SOURCES})
    target_link_libraries(${name} PRIVATE ${test_USES} PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
    if(test_THREADED)
        set_tests_properties(${name} PROPERTIES LABELS threaded)
        add_dependencies(threaded_tests ${name})
    elseif(test_LONG)
        set_tests_properties(${name} PROPERTIES LABELS long)
    endif()
endfunction()

# lifeboard_fuzzer(NAME [SOURCES helpers...] USES modules...) builds NAME.c for libFuzzer.
function(lifeboard_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "" "SOURCES;USES")
    add_executable(${name} ${name}.c ${fuzzer_SOURCES})
    target_link_libraries(${name} PRIVATE ${fuzzer_USES})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endfunction()

function(add_each_subdirectory parent)
    file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

if(LIFEBOARD_TESTS)
    pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
    add_custom_target(threaded_tests)
    add_each_subdirectory(unit)
    add_each_subdirectory(bench)
endif()

if(LIFEBOARD_FUZZ)
    add_each_subdirectory(fuzz)
endif()
