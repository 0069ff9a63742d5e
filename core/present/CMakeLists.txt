sidelobe_library(present PUBLIC sl_analyses PRIVATE Qt6::Core)
