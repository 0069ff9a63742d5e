sidelobe_library(base PUBLIC Threads::Threads fmt::fmt PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS SIDELOBE_VERSION="${PROJECT_VERSION}")
