lifeboard_test(test_system USES system)
lifeboard_test(test_executor USES system THREADED)
