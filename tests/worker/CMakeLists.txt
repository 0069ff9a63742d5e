add_executable(sidelobe-test-worker main.cpp)
target_link_libraries(sidelobe-test-worker PRIVATE sl_protocol sl_cpu sl_reference)
