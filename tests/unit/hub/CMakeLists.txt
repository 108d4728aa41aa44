include(../../support/rig.cmake)

lifeboard_test(test_hub_crowd USES rig)
lifeboard_test(test_hub_frames USES rig)
lifeboard_test(test_hub_limits USES rig)
lifeboard_test(test_hub_players USES rig)
lifeboard_test(test_hub_roles USES rig)
lifeboard_test(test_hub_simulation USES rig)
