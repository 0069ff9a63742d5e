sidelobe_library(measure PUBLIC sl_results)
