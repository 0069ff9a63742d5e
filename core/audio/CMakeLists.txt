sidelobe_library(audio PUBLIC sl_analysis PRIVATE PkgConfig::PORTAUDIO)
