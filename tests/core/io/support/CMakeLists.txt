sidelobe_library(io_testing PUBLIC sl_io sl_testing PRIVATE PkgConfig::SNDFILE PkgConfig::CONTAINERS)
