sidelobe_sources(sources)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(sl_cli STATIC ${sources})
target_link_libraries(sl_cli PUBLIC sl_project sl_diagnostics PRIVATE Qt6::Core CLI11::CLI11)
# CLI11 is slow to optimise, and runs for a millisecond.
# MinGW needs its larger object format for the many functions that this leaves.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS "-O0;$<$<BOOL:${WIN32}>:-Wa,-mbig-obj>")

add_executable(sidelobe-cli main.cpp)
target_link_libraries(sidelobe-cli PRIVATE sl_cli)
add_dependencies(sidelobe-cli sidelobe-reader)
add_dependencies(programs sidelobe-cli)
