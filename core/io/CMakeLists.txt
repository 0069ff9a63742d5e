sidelobe_library(io PUBLIC sl_compute PRIVATE Qt6::Core PkgConfig::SNDFILE nlohmann_json::nlohmann_json)
