sidelobe_tests(core sl_workspace)
