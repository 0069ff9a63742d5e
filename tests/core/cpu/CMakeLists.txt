sidelobe_tests(core sl_cpu sl_reference hwy::hwy)
