sidelobe_sources(sources)
add_executable(sidelobe-cli ${sources})
target_link_libraries(sidelobe-cli PRIVATE sl_results Qt6::Core CLI11::CLI11)
add_dependencies(programs sidelobe-cli)

# CLI11 takes most of a minute to optimise, and runs for a millisecond.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${WIN32}>>:-O0>)
