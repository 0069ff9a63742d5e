sidelobe_tests(ui sl_ui sl_reference)
add_dependencies(ui_keep_work_test sidelobe-reader)
add_dependencies(ui_exchange_test sidelobe-cli)
add_dependencies(ui_calculator_test sidelobe-cli)
