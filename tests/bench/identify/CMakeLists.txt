pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

add_executable(bench_identify bench_identify.c)
target_link_libraries(bench_identify PRIVATE scene analysis protocol system PkgConfig::CJSON)
