sidelobe_tests(core sl_present sl_diagnostics)
