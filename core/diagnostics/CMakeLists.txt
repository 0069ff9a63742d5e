sidelobe_library(diagnostics PUBLIC sl_spectra sl_io sl_engine)
