# Tests are compiled for a quick build, not for speed.
if(CMAKE_BUILD_TYPE STREQUAL Release)
    add_compile_options(-O1)
endif()

sidelobe_folders(support reference worker)
sidelobe_folders(core/base core/signal core/compute core/cpu core/dsp core/calculator core/spectra core/view core/engine core/io core/project)
sidelobe_folders(core/export core/present core/live conformance app/cli app/capi app/python tools)
if(SIDELOBE_HAS_CUDA)
    sidelobe_folders(gpu)
endif()
if(SIDELOBE_WINDOW)
    sidelobe_folders(core/audio ui docs)
endif()
