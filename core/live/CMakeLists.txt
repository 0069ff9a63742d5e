sidelobe_library(live PUBLIC sl_project PRIVATE sl_audio sl_dsp PkgConfig::PORTAUDIO)
