sidelobe_library(cpu PUBLIC sl_compute PRIVATE PkgConfig::FFTW hwy::hwy)
if(NOT WIN32)
    # The Windows build of FFTW has its threads built in.
    target_link_libraries(sl_cpu PRIVATE fftw3_threads fftw3f_threads)
endif()
if(CMAKE_BUILD_TYPE STREQUAL Release)
    set_source_files_properties(loops.cpp PROPERTIES COMPILE_OPTIONS -O3)
    set_source_files_properties(recipe_loops.cpp PROPERTIES COMPILE_OPTIONS "-O3;-funroll-loops;-fno-math-errno;-fno-trapping-math")
endif()
