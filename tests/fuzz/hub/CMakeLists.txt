include(../../support/rig.cmake)

lifeboard_fuzzer(fuzz_hub USES rig)
