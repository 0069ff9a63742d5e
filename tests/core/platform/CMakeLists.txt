sidelobe_tests(core sl_platform)
