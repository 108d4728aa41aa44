lifeboard_test(test_system USES system)
