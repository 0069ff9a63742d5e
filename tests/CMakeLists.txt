# Tests are compiled for a quick build, not for speed.
if(CMAKE_BUILD_TYPE STREQUAL Release)
    add_compile_options(-O1)
endif()

add_subdirectory(support)
sidelobe_folders(core/platform core/signal core/compute core/dsp core/analysis core/engine core/io core/workspace)
sidelobe_folders(conformance app/cli)
if(SIDELOBE_WINDOW)
    sidelobe_folders(ui)
endif()
