sidelobe_library(audio PUBLIC sl_spectra PRIVATE sl_cpu PkgConfig::PORTAUDIO $<$<PLATFORM_ID:Linux>:asound>)
