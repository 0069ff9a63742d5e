sidelobe_library(view PUBLIC sl_spectra)
# These pool and colour every pixel of each redraw.
set_source_files_properties(picture.cpp tile.cpp PROPERTIES
    COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>;-fno-trapping-math")
