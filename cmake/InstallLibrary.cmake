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

if(WIN32)
    sidelobe_windows_resources(libsidelobe "Sidelobe library" GPL-3.0-or-later)
elseif(TARGET sidelobe-gpu)
    # The library looks for the worker beside itself.
    file(CREATE_LINK ../bin/sidelobe-gpu ${PROJECT_BINARY_DIR}/sidelobe-gpu.link SYMBOLIC)
    install(FILES ${PROJECT_BINARY_DIR}/sidelobe-gpu.link DESTINATION lib RENAME sidelobe-gpu COMPONENT gpu)
endif()
