// Option tables: flags, variables and defaults.
#include "support/test.h"

#include "base/memory.h"
#include "cli/data_folder.h"

#include <stdlib.h>

typedef struct Settings {
    const char *data;
    int64_t port, color;
    size_t max_size;
    bool start, local;
    OptionList origins;
} Settings;

static const char *const colors[] = {"red", "green", NULL};

static const Option options[] = {
    DATA_FOLDER_OPTION(Settings),
    {"port", "N", OPTION_INTEGER, offsetof(Settings, port), "", .preset = "8080", .max = 65535},
    {"color", "C", OPTION_CHOICE, offsetof(Settings, color), "", .choices = colors},
    {"max-size", "SIZE", OPTION_SIZE, offsetof(Settings, max_size), "", .preset = "1K"},
    {"start", NULL, OPTION_SWITCH, offsetof(Settings, start), "", .flag_only = false},
    {"local", NULL, OPTION_SWITCH, offsetof(Settings, local), "", .flag_only = true},
    {"origin", "URL", OPTION_LIST, offsetof(Settings, origins), "", .otherwise = "none"},
};

static const Usage usage = {.command = "try",
                            .max_operands = 3,
                            .options = options,
                            .option_count = ARRAY_LENGTH(options),
                            .has_variables = true};

typedef struct Parsed {
    Settings settings;
    Operands operands;
} Parsed;

static bool parse_words(Parsed *parsed, char **words) {
    int count = 0;
    while (words[count])
        count++;
    *parsed = (Parsed){.settings.color = -1};
    ExitStatus status = EXIT_STATUS_DONE;
    bool ok = options_parse(&usage, count, words, &parsed->settings, &parsed->operands, &status);
    assert_int_equal(status, ok ? EXIT_STATUS_DONE : EXIT_STATUS_USAGE);
    return ok;
}

#define parse(parsed, ...) parse_words(parsed, (char *[]){"try", __VA_ARGS__, NULL})

static int clear_environment(void **state) {
    (void)state;
    return clearenv();
}

TEST(a_flag_wins_over_its_variable_and_that_over_the_default) {
    Parsed parsed;
    assert_true(parse(&parsed, "x"));
    assert_int_equal(parsed.settings.port, 8080);
    assert_int_equal(parsed.settings.color, -1);

    setenv("LIFEBOARD_PORT", "1", true);
    setenv("LIFEBOARD_MAX_SIZE", "", true);
    setenv("LIFEBOARD_START", "yes", true);
    setenv("LIFEBOARD_LOCAL", "yes", true);
    assert_true(parse(&parsed, "--color", "green"));
    assert_int_equal(parsed.settings.port, 1);
    assert_int_equal(parsed.settings.max_size, 1024);
    assert_int_equal(parsed.settings.color, 1);
    assert_true(parsed.settings.start);
    assert_false(parsed.settings.local);

    setenv("LIFEBOARD_PORT", "wrong", true);
    assert_false(parse(&parsed, "x"));
    assert_true(parse(&parsed, "--port=2", "--start=false"));
    assert_int_equal(parsed.settings.port, 2);
    assert_false(parsed.settings.start);
}

TEST(sizes_take_a_suffix) {
    static const struct {
        char *text;
        size_t bytes;
    } sizes[] = {{"0", 0},           {"17", 17},          {"2k", 2048},     {"64M", 64 << 20},
                 {"64MB", 64 << 20}, {"64MiB", 64 << 20}, {"1.5G", 3 << 29}};
    Parsed parsed;
    for (size_t i = 0; i < ARRAY_LENGTH(sizes); i++) {
        assert_true(parse(&parsed, "--max-size", sizes[i].text));
        assert_int_equal(parsed.settings.max_size, sizes[i].bytes);
    }
}

TEST(wrong_words_are_wrong_usage) {
    static char *const wrong[] = {"--port",
                                  "--port=",
                                  "--port=65536",
                                  "--port=-1",
                                  "--port=1.5",
                                  "--por=1",
                                  "-port=1",
                                  "--color=blue",
                                  "--data=",
                                  "--start=maybe",
                                  "--max-size=M",
                                  "--max-size=-1K",
                                  "--max-size=1X",
                                  "--max-size=.",
                                  "--max-size=nan",
                                  "--max-size=0x10",
                                  "--max-size=99999999999T"};
    Parsed parsed;
    for (size_t i = 0; i < ARRAY_LENGTH(wrong); i++)
        if (parse(&parsed, wrong[i]))
            fail_msg("%s was accepted", wrong[i]);
    assert_false(parse(&parsed, "--data", "--start"));
    assert_false(parse(&parsed, "a", "b", "c", "d"));
}

TEST(a_dash_and_negative_numbers_are_operands) {
    Parsed parsed;
    assert_true(parse(&parsed, "-", "--start", "-5", "--", "--port"));
    assert_int_equal(parsed.operands.count, 3);
    assert_string_equal(parsed.operands.items[0], "-");
    assert_string_equal(parsed.operands.items[1], "-5");
    assert_string_equal(parsed.operands.items[2], "--port");
}

TEST(a_list_gathers_its_flags_in_place_of_its_variable) {
    Parsed parsed;
    setenv("LIFEBOARD_ORIGIN", "z", true);
    assert_true(parse(&parsed, "--origin", "a, b", "--origin=c"));
    assert_int_equal(parsed.settings.origins.count, 3);
    assert_string_equal(parsed.settings.origins.items[1], "b");
    assert_string_equal(parsed.settings.origins.items[2], "c");
}

TEST(the_data_folder_follows_the_xdg_rules) {
    char path[PATH_MAX];
    Error error;
    assert_false(data_folder_resolve(NULL, path, &error));
    assert_contains(error.message, "--data");
    setenv("HOME", "/home/a", true);
    setenv("XDG_DATA_HOME", "relative", true);
    assert_true(data_folder_resolve(NULL, path, &error));
    assert_string_equal(path, "/home/a/.local/share/lifeboard");
    setenv("XDG_DATA_HOME", "/x", true);
    assert_true(data_folder_resolve(NULL, path, &error));
    assert_string_equal(path, "/x/lifeboard");
    assert_true(data_folder_resolve("here", path, &error));
    assert_string_equal(path, "here");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_flag_wins_over_its_variable_and_that_over_the_default,
                               clear_environment),
        cmocka_unit_test_setup(sizes_take_a_suffix, clear_environment),
        cmocka_unit_test_setup(wrong_words_are_wrong_usage, clear_environment),
        cmocka_unit_test_setup(a_dash_and_negative_numbers_are_operands, clear_environment),
        cmocka_unit_test_setup(a_list_gathers_its_flags_in_place_of_its_variable,
                               clear_environment),
        cmocka_unit_test_setup(the_data_folder_follows_the_xdg_rules, clear_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
