sidelobe_tests(gpu sl_engine sl_client sl_cpu sl_cuda sl_reference)
add_dependencies(gpu_device_test sidelobe-gpu)
