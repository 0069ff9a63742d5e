# Makes NAME.cpp the program bench_NAME, which a part of the benchmark runs.
function(sidelobe_benchmark name)
    add_executable(bench_${name} ${name}.cpp)
    target_link_libraries(bench_${name} PRIVATE ${ARGN})
    add_dependencies(benchmarks bench_${name})
endfunction()

