sidelobe_tests(core sl_dsp)
