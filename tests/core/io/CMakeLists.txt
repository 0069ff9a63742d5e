add_subdirectory(support)
sidelobe_tests(core sl_io_testing)
add_dependencies(sl_io_testing sidelobe-reader)

if(SIDELOBE_FUZZ)
    add_executable(fuzz_readers fuzz/fuzz_readers.cpp)
    target_link_libraries(fuzz_readers PRIVATE sl_io_testing)
    target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
endif()
