set(fatbin ${SIDELOBE_FATBIN})
if(NOT fatbin)
    set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/kernels.fatbin)
    # A toolkit from conda-forge has a host compiler that suits it.
    file(GLOB hostCompiler ${SIDELOBE_CUDA_ROOT}/bin/x86_64-conda-linux-gnu-g++)
    list(TRANSFORM hostCompiler PREPEND -ccbin=)
    add_custom_command(OUTPUT ${fatbin}
        COMMAND ${SIDELOBE_NVCC} -fatbin -arch=all-major -std=c++20 -O3 --threads 0 --expt-relaxed-constexpr
            ${hostCompiler} -Wno-deprecated-gpu-targets $<$<BOOL:${SIDELOBE_WERROR}>:-Werror=all-warnings>
            -I${PROJECT_SOURCE_DIR} -MD -MF ${fatbin}.d -o ${fatbin} ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu
        DEPENDS kernels.cu
        DEPFILE ${fatbin}.d
        COMMENT "Compiling the GPU kernels")
endif()

sidelobe_library(kernels PUBLIC sl_compute)
set_source_files_properties(fatbin.cpp PROPERTIES
    OBJECT_DEPENDS ${fatbin} COMPILE_DEFINITIONS SIDELOBE_FATBIN_PATH="${fatbin}")
