add_subdirectory(system)
