sidelobe_tests(core sl_workspace sl_cpu)
