sidelobe_library(dsp PUBLIC sl_compute PRIVATE PkgConfig::FFTW hwy::hwy)
if(NOT WIN32)
    # The Windows build of FFTW has its threads built in.
    target_link_libraries(sl_dsp PRIVATE fftw3_threads fftw3f_threads)
endif()
if(CMAKE_BUILD_TYPE STREQUAL Release)
    # These let their sums and their products of complex numbers be vectorised.
    set_source_files_properties(prediction/loops.cpp prediction/predictor.cpp
        modal/normal_equations.cpp modal/pole_model.cpp receiver/acquisition.cpp receiver/equalizer.cpp
        receiver/power_steps.cpp receiver/receiver.cpp receiver/tracking.cpp receiver/waveform.cpp PROPERTIES
        COMPILE_OPTIONS "-O3;-fassociative-math;-fno-signed-zeros;-fno-trapping-math;$<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>")
    set_source_files_properties(timing/trace_loops.cpp PROPERTIES
        COMPILE_OPTIONS "-O3;-fassociative-math;-fno-signed-zeros;-fno-trapping-math;-fno-math-errno")
endif()
