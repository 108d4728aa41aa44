lifeboard_test(test_base USES base)
