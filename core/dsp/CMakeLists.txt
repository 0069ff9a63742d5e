sidelobe_library(dsp PUBLIC sl_compute)
