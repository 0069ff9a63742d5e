sidelobe_library(io PUBLIC sl_compute
    PRIVATE Qt6::Core PkgConfig::SNDFILE PkgConfig::CONTAINERS FastFloat::fast_float nlohmann_json::nlohmann_json)
