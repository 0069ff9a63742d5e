# Tests are compiled for a quick build, not for speed.
if(CMAKE_BUILD_TYPE STREQUAL Release)
    add_compile_options(-O1)
endif()

sidelobe_folders(support reference worker)
sidelobe_folders(core/platform core/signal core/compute core/dsp core/analysis core/engine core/io core/workspace)
sidelobe_folders(core/export conformance app/cli)
if(SIDELOBE_HAS_CUDA)
    sidelobe_folders(gpu)
endif()
if(SIDELOBE_WINDOW)
    sidelobe_folders(ui)
endif()
