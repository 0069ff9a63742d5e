sidelobe_library(workspace PUBLIC sl_analysis sl_io sl_measure Qt6::Core)
