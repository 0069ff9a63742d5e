sidelobe_library(parser PUBLIC sl_base PRIVATE CLI11::CLI11)
# CLI11 is slow to optimise, and runs for a millisecond.
# MinGW needs its larger object format for the many functions that this leaves.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS "-O0;$<$<BOOL:${WIN32}>:-Wa,-mbig-obj>")
