add_subdirectory(system)
add_subdirectory(store)
add_subdirectory(board)
add_subdirectory(hub)
add_subdirectory(net)
add_subdirectory(cli)

add_executable(lifeboard main.c)
target_link_libraries(lifeboard PRIVATE cli)
