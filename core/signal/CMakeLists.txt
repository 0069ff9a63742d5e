sidelobe_library(signal PUBLIC sl_base)
