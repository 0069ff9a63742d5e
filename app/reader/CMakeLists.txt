add_executable(sidelobe-reader main.cpp)
target_link_libraries(sidelobe-reader PRIVATE sl_io)
add_dependencies(programs sidelobe-reader)
