# shellcheck shell=bash
# Packs a tree as a .deb. It goes to /opt/sidelobe, and /usr gets what the desktop and the shell look for.

# start_deb NAME TREE: sets DEB to the folder that is to be packed.
start_deb() {
    DEB=$STAGE/linux/deb/$1
    mkdir -p "$DEB/DEBIAN" "$DEB/opt" "$DEB/usr/share/doc/$1"
    cp -al "$2" "$DEB/opt/sidelobe"
}

# finish_deb NAME: the control fields that differ by package come on standard input.
finish_deb() {
    local name=$1
    say "Packing ${name}_${VERSION}_amd64.deb"
    cat - >"$DEB/DEBIAN/control" <<END
Package: $name
Version: $VERSION
Architecture: amd64
Maintainer: ${SIDELOBE_MAINTAINER:-The Sidelobe authors <sidelobe@localhost>}
Section: science
Priority: optional
Installed-Size: $(du -sk "$DEB" | cut -f 1)
$(cat)
END
    (cd "$DEB" && find opt usr -type f -exec md5sum {} + >DEBIAN/md5sums)
    dpkg-deb --root-owner-group -Zzstd --build "$DEB" "$DIST" >/dev/null
}

make_main_deb() {
    start_deb sidelobe "$1"
    mv "$DEB"/opt/sidelobe/share/{applications,icons,man,mime} "$DEB/usr/share"
    gzip -9nf "$DEB"/usr/share/man/man1/*.1
    desktop-file-validate "$DEB"/usr/share/applications/*.desktop
    mkdir "$DEB/usr/bin"
    ln -s /opt/sidelobe/bin/sidelobe{,-cli} "$DEB/usr/bin"
    # The library looks for its own libraries beside the name that it was loaded by.
    mkdir "$DEB"/usr/{include,lib}
    ln -s /opt/sidelobe/include/sidelobe.h "$DEB/usr/include"
    ln -s /opt/sidelobe/lib/{libsidelobe.so,libsidelobe.so.1,sidelobe} "$DEB/usr/lib"
    cp "$1/share/doc/sidelobe/licenses/README.txt" "$DEB/usr/share/doc/sidelobe/copyright"
    ln -s /opt/sidelobe/share/doc/sidelobe/licenses "$DEB/usr/share/doc/sidelobe"
    ln -s /opt/sidelobe/share/doc/sidelobe "$DEB/usr/share/doc/sidelobe/manual"
    # The libraries that the worker needs are in this package too, so both trees count.
    finish_deb sidelobe <<END
Depends: libc6 (>= $(newest_symbol GLIBC "$STAGE/linux")), libgcc-s1, libstdc++6 (>= $(g++ -dumpversion))
Suggests: sidelobe-gpu
Description: signal analyser for recordings of any size
 Sidelobe shows the waveform, spectrogram and spectrum of a recording at
 calibrated levels. This package holds the window, the command line and the C
 library. They compute on the CPU unless sidelobe-gpu is installed too.
END
}

make_gpu_deb() {
    start_deb sidelobe-gpu "$1"
    cat "$REPO/LICENSES/MIT.txt" "$NVIDIA/LICENSE.txt" >"$DEB/usr/share/doc/sidelobe-gpu/copyright"
    finish_deb sidelobe-gpu <<END
Depends: sidelobe (= $VERSION)
Description: NVIDIA GPU support for Sidelobe
 The GPU worker, with NVIDIA's CUDA runtime and cuFFT from CUDA 12.9. It needs
 a Maxwell or later card and NVIDIA's driver, 525 or later, but no toolkit.
END
}
