lifeboard_test(test_addresses USES net)
