sidelobe_library(workspace PUBLIC sl_analysis sl_io Qt6::Core)
