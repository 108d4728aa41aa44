# lifeboard_module(NAME SOURCES files... [USES modules...] [LINKS third-party libraries...])
#
# Makes the current folder a library, whose headers others include as "NAME/file.h".
function(lifeboard_module name)
    cmake_parse_arguments(PARSE_ARGV 1 module "" "" "SOURCES;USES;LINKS")
    add_library(${name} STATIC ${module_SOURCES})
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH parent)
    target_include_directories(${name} PUBLIC ${parent})
    target_link_libraries(${name} PUBLIC ${module_USES} PRIVATE ${module_LINKS})
endfunction()
