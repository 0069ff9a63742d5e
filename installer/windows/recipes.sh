# shellcheck shell=bash disable=SC2034
# How each library is built for Windows. recipe_NAME builds the source package NAME; it runs in an
# empty build folder, with the source in $SOURCE and the destination in $PREFIX.

# In the order of their dependencies.
LIBRARIES=(
    fmtlib nlohmann-json3 cli11 highway fftw3 libogg libvorbis flac opus
    mpg123 lame libsndfile libarchive hdf5 portaudio19 qt6-base qcustomplot
)

recipe_fmtlib() { with_cmake -DFMT_TEST=OFF -DFMT_DOC=OFF -DBUILD_SHARED_LIBS=OFF; }

recipe_nlohmann-json3() { with_cmake -DJSON_BuildTests=OFF; }

recipe_cli11() { with_cmake -DCLI11_BUILD_TESTS=OFF -DCLI11_BUILD_EXAMPLES=OFF -DCLI11_BUILD_DOCS=OFF; }

recipe_highway() {
    with_cmake -DHWY_ENABLE_TESTS=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_CONTRIB=OFF
}

# FFTW's own CMake build puts -mavx2 on every file, which would end the program on an older CPU.
recipe_fftw3() {
    local precision
    for precision in disable-float enable-float; do
        mkdir -p "$precision"
        (
            cd "$precision" || exit
            with_autotools "--$precision" --enable-shared --disable-static --disable-fortran \
                --disable-doc --with-our-malloc --enable-sse2 --enable-avx2 \
                --enable-threads --with-combined-threads \
                CC="$MINGW-gcc-posix -Wa,-muse-unaligned-vector-move"
        )
    done
}

recipe_libogg() { with_cmake -DBUILD_SHARED_LIBS=OFF -DINSTALL_DOCS=OFF; }

recipe_libvorbis() { with_cmake -DBUILD_SHARED_LIBS=OFF; }

# MinGW's stack protector and fortified calls would need one more DLL, libssp.
recipe_flac() {
    with_cmake -DBUILD_SHARED_LIBS=OFF -DBUILD_CXXLIBS=OFF -DBUILD_PROGRAMS=OFF -DBUILD_DOCS=OFF \
        -DBUILD_EXAMPLES=OFF -DINSTALL_MANPAGES=OFF -DWITH_STACK_PROTECTOR=OFF \
        -DWITH_FORTIFY_SOURCE=OFF
}

recipe_opus() {
    with_autotools --disable-shared --disable-doc --disable-extra-programs \
        --disable-stack-protector CFLAGS=-O2 CPPFLAGS=-D_FORTIFY_SOURCE=0
}

recipe_mpg123() {
    with_autotools --disable-shared --enable-static --disable-components --enable-libmpg123 \
        --with-cpu=generic_fpu
}

recipe_lame() { with_autotools --disable-shared --disable-frontend --disable-decoder CFLAGS=-O2; }

recipe_libsndfile() {
    with_cmake -DBUILD_SHARED_LIBS=ON -DBUILD_PROGRAMS=OFF -DBUILD_EXAMPLES=OFF -DENABLE_MPEG=ON \
        -DENABLE_CPACK=OFF -DINSTALL_MANPAGES=OFF -DCMAKE_C_FLAGS=-DFLAC__NO_DLL \
        -DCMAKE_C_STANDARD_LIBRARIES=-lshlwapi
}

recipe_libarchive() {
    local unused=(TEST TAR CPIO CAT WERROR OPENSSL LIBXML2 EXPAT ICONV PCREPOSIX)
    local switches=("${unused[@]/#/-DENABLE_}")
    with_cmake "${switches[@]/%/=OFF}" -DCMAKE_C_FLAGS_RELEASE=-O2 \
        -DZLIB_WINAPI_EXITCODE=0 -DZLIB_WINAPI_EXITCODE__TRYRUN_OUTPUT=
}

# HDF5 learns the target's number formats by running test programs on it.
recipe_hdf5() {
    # A patch of the distribution's includes this header on every system.
    sed -i '\|^#include <sys/wait.h>|d' "$SOURCE/src/H5private.h"
    use_wine "$CACHE/windows/wine"
    WINEPATH=$(wine_library_path) with_cmake -DCMAKE_CROSSCOMPILING_EMULATOR="$(command -v wine)" \
        -DCMAKE_C_FLAGS_RELEASE='-O2 -DNDEBUG' -DBUILD_SHARED_LIBS=ON -DONLY_SHARED_LIBS=ON \
        -DHDF5_ENABLE_Z_LIB_SUPPORT=ON -DHDF5_ENABLE_SZIP_SUPPORT=OFF -DHDF5_NO_PACKAGES=ON \
        -DHDF5_DISABLE_COMPILER_WARNINGS=ON -DHDF5_BUILD_{TOOLS,UTILS,EXAMPLES,HL_LIB,CPP_LIB}=OFF
    # Its own pkg-config file has the version in its name.
    printf '%s\n' "Name: hdf5" "Description: HDF5" "Version: 1" "Libs: -L$PREFIX/lib -lhdf5" \
        "Cflags: -I$PREFIX/include -DH5_BUILT_AS_DYNAMIC_LIB" >"$PREFIX/lib/pkgconfig/hdf5.pc"
}

recipe_portaudio19() { with_autotools --with-winapi=wmme --disable-static; }

recipe_qt6-base() {
    local unused=(
        network sql dbus xml concurrent opengl dynamicgl vulkan pkg_config icu zstd system_zlib
        androiddeployqt windeployqt qmake direct2d1_1 tabletevent jpeg gif textodfwriter
        textmarkdownwriter jalalicalendar islamiccivilcalendar hijricalendar
        concatenatetablesproxymodel transposeproxymodel itemmodeltester systemtrayicon
        graphicsview graphicseffect mdiarea wizard calendarwidget datetimeedit dial lcdnumber
        columnview datawidgetmapper fontdialog fontcombobox splashscreen keysequenceedit undoview
        printpreviewdialog printpreviewwidget
    )
    local switches=("${unused[@]/#/-DFEATURE_}")
    # The platform plugin's font engine does not link without direct2d. PCRE2's compiler would give each thread
    # that matches a pattern a variable with a destructor, which crashes under MinGW when the thread ends.
    CFLAGS=-DPCRE2_DISABLE_JIT with_cmake -DBUILD_SHARED_LIBS=ON -DQT_QMAKE_TARGET_MKSPEC=win32-g++ -DQT_BUILD_EXAMPLES=OFF \
        -DQT_BUILD_TESTS=OFF -DINPUT_opengl=no -DFEATURE_direct2d=ON "${switches[@]/%/=OFF}"
}

# QCustomPlot comes as one source file with no build of its own.
recipe_qcustomplot() {
    cat >"$SOURCE/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.25)
project(QCustomPlot CXX)
find_package(Qt6 REQUIRED COMPONENTS Widgets PrintSupport)
add_library(QCustomPlotQt6 SHARED qcustomplot.cpp qcustomplot.h)
set_target_properties(QCustomPlotQt6 PROPERTIES AUTOMOC ON PUBLIC_HEADER qcustomplot.h)
target_compile_definitions(QCustomPlotQt6 PRIVATE QCUSTOMPLOT_COMPILE_LIBRARY
    INTERFACE QCUSTOMPLOT_USE_LIBRARY)
target_link_libraries(QCustomPlotQt6 Qt6::Widgets Qt6::PrintSupport)
install(TARGETS QCustomPlotQt6 EXPORT QCustomPlotQt6Config INCLUDES DESTINATION include)
install(EXPORT QCustomPlotQt6Config NAMESPACE QCustomPlotQt6:: DESTINATION lib/cmake/QCustomPlotQt6)
END
    with_cmake -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG'
}
