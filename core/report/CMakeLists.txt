sidelobe_library(report PUBLIC sl_io PRIVATE Qt6::Core)
