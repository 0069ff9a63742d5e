sidelobe_tests(core sl_project sl_cpu)
