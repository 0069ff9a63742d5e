sidelobe_tests(core sl_audio)
