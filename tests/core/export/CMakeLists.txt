sidelobe_tests(core sl_results)
