sidelobe_library(analysis PUBLIC sl_dsp)
# These pool and colour every pixel of each redraw.
set_source_files_properties(view/picture.cpp view/tile.cpp PROPERTIES
    COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>;-fno-trapping-math")
