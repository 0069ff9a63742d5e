add_executable(sidelobe WIN32 main.cpp arguments.cpp)
target_link_libraries(sidelobe PRIVATE sl_ui sl_parser)
add_dependencies(sidelobe sidelobe-reader)
add_dependencies(programs sidelobe)
