include(../../support/rig.cmake)

lifeboard_fuzzer(fuzz_room USES rig)
lifeboard_fuzzer(fuzz_request USES base protocol PkgConfig::CJSON)
