sidelobe_tests(core sl_view sl_cpu sl_calculator sl_io)
