sidelobe_tests(core sl_base)
