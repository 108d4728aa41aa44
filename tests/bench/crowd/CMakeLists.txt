add_executable(crowd_generator generator.c crowd.c link.c scan.c histogram.c)
target_link_libraries(crowd_generator PRIVATE base system)

add_executable(crowd_bare_loop bare_loop.c)
target_link_libraries(crowd_bare_loop PRIVATE base)
