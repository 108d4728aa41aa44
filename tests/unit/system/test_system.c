// Files, and the limits of a container. Each test runs in a folder of its own.
#include "support/test.h"

#include "system/file.h"
#include "system/machine.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int enter_folder(void **state) {
    *state = mkdtemp(strdup(P_tmpdir "/lifeboard-test-XXXXXX"));
    return *state ? chdir(*state) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int leave_folder(void **state) {
    int result = nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

static void put(const char *folder, const char *name, const char *text) {
    char path[256];
    Error error;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    assert_true(file_make_folder(folder, &error));
    assert_true(file_write_private(path, text, &error));
}

TEST(a_file_is_read_up_to_the_limit_and_no_further) {
    Buffer text = {0};
    Error error;
    put(".", "five", "12345");
    assert_false(file_read("five", 4, &text, &error));
    assert_int_equal(error.code, ERROR_TOO_LARGE);
    assert_null(text.data);
    assert_true(file_read("five", 5, &text, &error));
    assert_string_equal(text.data, "12345");
    buffer_free(&text);

    assert_false(file_read("/dev/zero", 1 << 20, &text, &error));
    assert_contains(error.message, "1 MiB");
    assert_true(file_read("/dev/null", SIZE_MAX, &text, &error));
    assert_string_equal(text.data, "");
    buffer_free(&text);
}

TEST(failures_name_the_path_and_the_cause) {
    Buffer text = {0};
    Error error;
    assert_false(file_read("absent", 9, &text, &error));
    assert_int_equal(error.code, ERROR_NOT_FOUND);
    assert_contains(error.message, "absent: No such file");
    assert_false(file_read(".", 9, &text, &error));
    assert_contains(error.message, "Is a directory");
    put(".", "file", "");
    assert_false(file_make_folder("file", &error));
    assert_false(file_make_folder("file/folder", &error));
    assert_contains(error.message, "file/folder: Not a directory");
}

TEST(what_is_made_is_for_its_owner_alone) {
    struct stat status;
    put("a/b", "secret", "x");
    assert_int_equal(stat("a/b/secret", &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0600);
    assert_int_equal(stat("a/b", &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0700);
}

TEST(the_tightest_group_on_the_way_up_sets_the_quota) {
    put(".", "member", "0::/slice/service\n");
    put("root/slice/service", "cpu.max", "max 100000\n");
    put("root/slice/service", "memory.max", "1000\n");
    put("root/slice", "cpu.max", "250000 100000\n");
    put("root", "memory.max", "2000\n");
    Quota quota = machine_read_quota("member", "root");
    assert_float_equal(quota.cores, 2.5, 0);
    assert_float_equal(quota.memory_bytes, 1000, 0);
}

TEST(a_version_1_container_sees_its_group_at_the_top) {
    put(".", "member", "5:memory:/docker/1f\n3:cpu,cpuacct:/docker/1f\n");
    put("root/memory", "memory.limit_in_bytes", "4096\n");
    put("root/cpu,cpuacct", "cpu.cfs_period_us", "100000\n");
    put("root/cpu,cpuacct", "cpu.cfs_quota_us", "-1\n");
    Quota quota = machine_read_quota("member", "root");
    assert_float_equal(quota.cores, 0, 0);
    assert_float_equal(quota.memory_bytes, 4096, 0);
    put("root/cpu,cpuacct", "cpu.cfs_quota_us", "300000\n");
    assert_float_equal(machine_read_quota("member", "root").cores, 3, 0);
}

TEST(open_descriptors_are_counted) {
    size_t before = machine_process_usage().open_descriptors;
    int copy = dup(STDOUT_FILENO);
    assert_int_equal(machine_process_usage().open_descriptors, before + 1);
    close(copy);
}

#define in_folder(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        in_folder(a_file_is_read_up_to_the_limit_and_no_further),
        in_folder(failures_name_the_path_and_the_cause),
        in_folder(what_is_made_is_for_its_owner_alone),
        in_folder(the_tightest_group_on_the_way_up_sets_the_quota),
        in_folder(a_version_1_container_sees_its_group_at_the_top),
        cmocka_unit_test(open_descriptors_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
