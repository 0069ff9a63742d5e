sidelobe_tests(core sl_analysis sl_cpu)
