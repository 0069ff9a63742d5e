sidelobe_library(project PUBLIC sl_present sl_view sl_engine Qt6::Core)
