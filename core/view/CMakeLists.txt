sidelobe_library(view PUBLIC sl_spectra)
# These pool and colour every pixel of each redraw.
set_source_files_properties(columns.cpp envelope.cpp picture.cpp tile.cpp PROPERTIES
    COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>;-fno-trapping-math")
