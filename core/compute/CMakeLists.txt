sidelobe_library(compute PUBLIC sl_signal)
