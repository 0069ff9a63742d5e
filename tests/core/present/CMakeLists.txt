sidelobe_tests(core sl_present)
