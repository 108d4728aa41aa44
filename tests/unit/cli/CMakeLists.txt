lifeboard_test(test_options USES cli)
lifeboard_test(test_run_progress USES cli)
