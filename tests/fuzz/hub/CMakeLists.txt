include(../../support/rig.cmake)

lifeboard_fuzzer(fuzz_hub USES rig)
lifeboard_fuzzer(fuzz_request USES base protocol)
