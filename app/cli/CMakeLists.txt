sidelobe_sources(sources)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(sl_cli STATIC ${sources})
target_link_libraries(sl_cli PUBLIC sl_project sl_diagnostics sl_parser PRIVATE sl_live Qt6::Core)

add_executable(sidelobe-cli main.cpp)
target_link_libraries(sidelobe-cli PRIVATE sl_cli)
add_dependencies(sidelobe-cli sidelobe-reader)
add_dependencies(programs sidelobe-cli)
