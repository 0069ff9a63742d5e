add_executable(sidelobe-gpu main.cpp)
target_link_libraries(sidelobe-gpu PRIVATE sl_cuda sl_protocol)
add_dependencies(programs sidelobe-gpu)
