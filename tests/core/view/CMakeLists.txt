sidelobe_tests(core sl_view sl_cpu)
