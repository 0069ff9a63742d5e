sidelobe_tests(core sl_signal)
