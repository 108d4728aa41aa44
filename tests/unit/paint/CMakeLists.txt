find_package(PNG REQUIRED)

lifeboard_test(test_paint USES paint system PNG::PNG)
target_compile_definitions(test_paint PRIVATE
                           THEMES_PATH="${PROJECT_SOURCE_DIR}/web-client/model/themes.js")
