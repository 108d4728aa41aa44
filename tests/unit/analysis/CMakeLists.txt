pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

add_library(subject STATIC subject.c)
target_link_libraries(subject PUBLIC analysis scene PkgConfig::CMOCKA)

foreach(topic budget census names verdicts)
    lifeboard_test(test_identify_${topic} USES subject)
endforeach()
lifeboard_test(test_identify_json USES subject protocol PkgConfig::CJSON)
lifeboard_test(test_identify_reference SOURCES ../life/random_rule.c ../../support/reference.c
               USES subject)
