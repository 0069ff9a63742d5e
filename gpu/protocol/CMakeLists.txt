sidelobe_library(protocol PUBLIC sl_compute nlohmann_json::nlohmann_json)
