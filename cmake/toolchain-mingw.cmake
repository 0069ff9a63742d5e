# Cross-compiles for 64-bit Windows. The -posix compilers are the ones that have std::thread.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# GCC does not align the Windows stack for AVX, so aligned moves of spilled vectors would crash.
set(CMAKE_C_FLAGS_INIT -Wa,-muse-unaligned-vector-move)
set(CMAKE_CXX_FLAGS_INIT -Wa,-muse-unaligned-vector-move)

# Where installer/windows/build-libraries.sh puts the libraries.
set(SIDELOBE_WINDOWS_PREFIX $ENV{HOME}/.cache/sidelobe/packaging/windows/prefix)
if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
    set(SIDELOBE_WINDOWS_PREFIX $ENV{XDG_CACHE_HOME}/sidelobe/packaging/windows/prefix)
endif()
set(CMAKE_FIND_ROOT_PATH ${SIDELOBE_WINDOWS_PREFIX} /usr/x86_64-w64-mingw32)
set(ENV{PKG_CONFIG_LIBDIR} ${SIDELOBE_WINDOWS_PREFIX}/lib/pkgconfig:/usr/x86_64-w64-mingw32/lib/pkgconfig)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# moc and rcc come from the build machine's Qt, which is of the same version.
set(QT_HOST_PATH /usr CACHE PATH "The build machine's Qt")
set(QT_HOST_PATH_CMAKE_DIR /usr/lib/x86_64-linux-gnu/cmake CACHE PATH "Its CMake files")
