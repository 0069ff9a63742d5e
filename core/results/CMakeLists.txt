sidelobe_library(results PUBLIC sl_analysis sl_io sl_engine)
