sidelobe_library(analysis PUBLIC sl_dsp)
