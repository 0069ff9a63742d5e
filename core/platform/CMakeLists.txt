sidelobe_library(platform PUBLIC Threads::Threads fmt::fmt PRIVATE ${CMAKE_DL_LIBS})
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS SIDELOBE_VERSION="${PROJECT_VERSION}")
