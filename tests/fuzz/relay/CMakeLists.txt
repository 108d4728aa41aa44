include(../../support/rig.cmake)

lifeboard_fuzzer(fuzz_bus USES rig)
