lifeboard_test(test_options USES cli)
