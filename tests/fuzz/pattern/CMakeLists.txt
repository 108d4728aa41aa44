foreach(parser apgcode dblife detect life105 life106 macrocell plaintext rle)
    lifeboard_fuzzer(fuzz_${parser} SOURCES check.c USES pattern)
endforeach()
lifeboard_fuzzer(fuzz_rule USES rule)
