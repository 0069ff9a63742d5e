sidelobe_library(signal PUBLIC sl_platform)
