sidelobe_tests(ui sl_ui sl_reference)
add_dependencies(ui_exchange_test sidelobe-cli)
