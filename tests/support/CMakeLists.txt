sidelobe_library(testing PUBLIC sl_compute Qt6::Test)
