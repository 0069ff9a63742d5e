sidelobe_library(io PUBLIC sl_compute
    PRIVATE sl_dsp Qt6::Core PkgConfig::SNDFILE PkgConfig::CONTAINERS FastFloat::fast_float)
# libFLAC is a static library on Windows.
set_source_files_properties(audio/flac.cpp PROPERTIES COMPILE_DEFINITIONS $<$<BOOL:${WIN32}>:FLAC__NO_DLL>)
if(CMAKE_BUILD_TYPE STREQUAL Release)
    set_source_files_properties(export/signal_file.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
endif()
if(SIDELOBE_FUZZ)
    set_source_files_properties(isolation/foreign_code.cpp PROPERTIES COMPILE_DEFINITIONS SIDELOBE_FUZZING)
endif()
