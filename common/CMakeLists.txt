add_subdirectory(base)
add_subdirectory(life)
add_subdirectory(pattern)
add_subdirectory(protocol)
