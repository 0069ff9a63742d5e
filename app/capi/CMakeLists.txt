sidelobe_sources(sources)
add_library(libsidelobe SHARED ${sources})
target_link_libraries(libsidelobe PRIVATE sl_project)
target_include_directories(libsidelobe INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
# It lies beside the worker. The number in its name changes only if a release breaks the API.
set_target_properties(libsidelobe PROPERTIES OUTPUT_NAME sidelobe EXPORT_NAME sidelobe SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(libsidelobe sidelobe-reader)
add_dependencies(programs libsidelobe)

# unloading.cpp gives the reason.
target_link_options(libsidelobe PRIVATE LINKER:--wrap=__cxa_atexit,--wrap=atexit)
if(WIN32)
    target_compile_definitions(libsidelobe PRIVATE "SIDELOBE_API=__declspec(dllexport)")
else()
    target_compile_definitions(libsidelobe PRIVATE "SIDELOBE_API=[[gnu::visibility(\"default\")]]")
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_options(libsidelobe PRIVATE LINKER:--version-script=${exports},--no-undefined)
    set_target_properties(libsidelobe PROPERTIES LINK_DEPENDS ${exports})
endif()
