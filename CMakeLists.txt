cmake_minimum_required(VERSION 3.21)
project(lifeboard VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A multiplayer server for Conway's Game of Life")

option(LIFEBOARD_TESTS "Build the tests and benchmarks (needs cmocka)" OFF)
option(LIFEBOARD_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
option(LIFEBOARD_WERROR "Treat warnings as errors" OFF)
set(LIFEBOARD_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(scripts/cmake/compiler.cmake)
include(scripts/cmake/module.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(common)
add_subdirectory(server)
add_subdirectory(scripts/packaging)

if(LIFEBOARD_TESTS OR LIFEBOARD_FUZZ)
    enable_testing()
    add_subdirectory(tests)
endif()
