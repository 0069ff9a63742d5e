sidelobe_library(spectra PUBLIC sl_dsp)
