// The AVX-512 kernel over an emulation, so that it is checked on processors that cannot run it.
// Where one can, the other tests run the real thing.
#include "life/kernel/kernel.h"
#include "life/kernel/kernel_avx512.h"
#include "support/test.h"
#include "unit/life/golden.h"

// These two stand in for the library's, so that every world gets the emulated kernel.
Kernel kernel_find(const char *name) {
    (void)name;
    return (Kernel){"emulated avx512", kernel_step_avx512, kernel_leap_avx512};
}

size_t kernel_list(Kernel kernels[KERNEL_LIMIT]) {
    kernels[0] = kernel_find(NULL);
    return 1;
}

TEST(the_emulated_avx512_kernel_plays_the_golden_games) {
    if (!__builtin_cpu_supports("avx2"))
        skip();
    assert_true(golden_games_match(&(WorldConfig){.engine = ENGINE_TILES}));
    assert_true(golden_games_match(&(WorldConfig){.engine = ENGINE_HASH}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_emulated_avx512_kernel_plays_the_golden_games),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
