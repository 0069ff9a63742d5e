sidelobe_tests(core sl_engine sl_reference)
add_dependencies(engine_faults_test sidelobe-test-worker)
