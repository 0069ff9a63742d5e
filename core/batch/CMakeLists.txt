sidelobe_library(batch PUBLIC sl_workspace sl_report)
