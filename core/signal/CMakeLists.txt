sidelobe_library(signal PUBLIC sl_base)
if(CMAKE_BUILD_TYPE STREQUAL Release)
    # This lets its loops over samples be vectorised.
    set_source_files_properties(block_reader.cpp PROPERTIES COMPILE_OPTIONS -O3)
endif()
