sidelobe_library(audio PUBLIC sl_analysis PRIVATE PkgConfig::PORTAUDIO $<$<PLATFORM_ID:Linux>:asound>)
