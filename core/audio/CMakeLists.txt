sidelobe_library(audio PUBLIC sl_spectra PRIVATE PkgConfig::PORTAUDIO $<$<PLATFORM_ID:Linux>:asound>)
