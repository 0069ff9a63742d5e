sidelobe_library(engine PUBLIC sl_compute PRIVATE sl_cpu sl_client)
