sidelobe_library(client PUBLIC sl_protocol)
set_source_files_properties(worker_start.cpp PROPERTIES
    COMPILE_DEFINITIONS SIDELOBE_WORKER_IS_BUILT=$<BOOL:${SIDELOBE_HAS_CUDA}>)
