sidelobe_library(reference PUBLIC sl_compute)
# Long-double DFTs are too slow without the optimiser.
target_compile_options(sl_reference PRIVATE -O2)
