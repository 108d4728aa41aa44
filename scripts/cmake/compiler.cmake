# The language, warnings and sanitizers, the same for every target.

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# No NDEBUG: a failed assertion costs a restart, while carrying on could store a wrong board.
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")

add_compile_definitions(_GNU_SOURCE LIFEBOARD_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla)

if(LIFEBOARD_WERROR)
    add_compile_options(-Werror)
endif()

if(LIFEBOARD_SANITIZE)
    add_compile_options(-fsanitize=${LIFEBOARD_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${LIFEBOARD_SANITIZE})
endif()

if(LIFEBOARD_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()
