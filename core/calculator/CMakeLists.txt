sidelobe_library(calculator PUBLIC sl_spectra)
