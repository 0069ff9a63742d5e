sidelobe_tests(core sl_live)
