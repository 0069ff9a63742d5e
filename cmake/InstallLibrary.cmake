# The component `library`: libsidelobe, its header, its examples, and the package for find_package(Sidelobe).
include(CMakePackageConfigHelpers)
set(packageFolder lib/cmake/Sidelobe)
set(versionFile ${PROJECT_BINARY_DIR}/SidelobeConfigVersion.cmake)

install(TARGETS libsidelobe EXPORT SidelobeConfig
    RUNTIME DESTINATION ${programFolder} COMPONENT library
    LIBRARY DESTINATION lib COMPONENT library
    ARCHIVE DESTINATION lib COMPONENT library
    INCLUDES DESTINATION include)
install(FILES app/capi/sidelobe.h DESTINATION include COMPONENT library)
install(EXPORT SidelobeConfig NAMESPACE Sidelobe:: DESTINATION ${packageFolder} COMPONENT library)
write_basic_package_version_file(${versionFile} COMPATIBILITY AnyNewerVersion)
install(FILES ${versionFile} DESTINATION ${packageFolder} COMPONENT library)
install(DIRECTORY examples DESTINATION ${docFolder} COMPONENT library)
install(TARGETS sidelobe-reader RUNTIME DESTINATION ${programFolder} COMPONENT library)

# The library looks for the programs that it starts beside itself.
function(sidelobe_link_program program component)
    if(TARGET ${program})
        file(CREATE_LINK ../bin/${program} ${PROJECT_BINARY_DIR}/${program}.link SYMBOLIC)
        install(FILES ${PROJECT_BINARY_DIR}/${program}.link DESTINATION lib RENAME ${program} COMPONENT ${component})
    endif()
endfunction()

if(WIN32)
    sidelobe_windows_resources(libsidelobe "Sidelobe library" GPL-3.0-or-later)
else()
    sidelobe_link_program(sidelobe-reader library)
    sidelobe_link_program(sidelobe-gpu gpu)
endif()
