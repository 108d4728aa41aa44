include(../../support/rig.cmake)

lifeboard_test(test_link USES rig)
lifeboard_test(test_relay_faults USES rig)
lifeboard_test(test_relay_limits USES rig)
lifeboard_test(test_relay_roles USES rig)
lifeboard_test(test_relay_traffic USES rig)
