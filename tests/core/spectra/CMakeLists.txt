sidelobe_tests(core sl_diagnostics sl_calculator sl_cpu)
