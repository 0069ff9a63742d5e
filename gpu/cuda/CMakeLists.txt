sidelobe_library(cuda PUBLIC sl_kernels)
target_include_directories(sl_cuda SYSTEM PUBLIC ${SIDELOBE_CUDA_INCLUDE})
if(NOT SIDELOBE_BUNDLED_CUDA)
    set_source_files_properties(libraries.cpp PROPERTIES
        COMPILE_DEFINITIONS SIDELOBE_TOOLKIT_FOLDER="${SIDELOBE_CUDA_ROOT}")
endif()
