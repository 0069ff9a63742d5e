sidelobe_tests(ui sl_ui)
