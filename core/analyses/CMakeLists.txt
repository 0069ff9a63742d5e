sidelobe_library(analyses PUBLIC sl_calculator sl_io)
