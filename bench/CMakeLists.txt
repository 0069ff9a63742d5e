# Makes NAME.cpp the program bench_NAME, which a part of the benchmark runs.
function(sidelobe_benchmark name)
    add_executable(bench_${name} ${name}.cpp)
    target_link_libraries(bench_${name} PRIVATE ${ARGN})
    add_dependencies(benchmarks bench_${name})
endfunction()

sidelobe_benchmark(bare_fftw sl_platform PkgConfig::FFTW)
sidelobe_benchmark(accuracy sl_engine sl_analysis sl_reference)
if(SIDELOBE_HAS_CUDA)
    sidelobe_benchmark(gpu sl_engine sl_analysis sl_cuda)
endif()
