# shellcheck shell=bash
# The Debian packages. Each function takes a new folder and the version, and writes the package beside the folder.
# The package is of the build in $built, for the architecture $DEB_HOST_ARCH.
: "${root:?}"
maintainer=${DRAGOMAN_MAINTAINER:-"The Dragoman authors <dragoman@maintainer.invalid>"}
# These are loaded at run time, so no tool finds them.
run_time_packages="libcurl4 (>= 7.85), libdnnl2, ca-certificates"

write_main_package() {
    local documents="$1/usr/share/doc/dragoman"
    cmake --install "${built:?}" --strip --prefix "$1/usr" --component main >/dev/null
    mv "$1/usr/share/zsh/site-functions" "$1/usr/share/zsh/vendor-completions"
    rm "$documents/LICENSE"
    gzip -9n "$1"/usr/share/man/man1/*
    write_package "$1" "$2" dragoman <<CONTROL
Section: text
Depends: $(libraries_of "$1"), $run_time_packages, qt6-qpa-plugins, libqt6svg6
Recommends: poppler-utils, tesseract-ocr, fonts-liberation2, fonts-crosextra-carlito, fonts-noto-core, qt6-wayland, fonts-noto-color-emoji
Suggests: dragoman-cuda, fonts-noto-cjk
Description: offline translator for text and documents
 Dragoman translates as you type, and translates documents with their
 formatting. It has a window, a command line and a local HTTP server.
 The models are downloaded separately, and run on this computer.
CONTROL
}

write_cuda_package() {
    cmake --install "${built:?}" --strip --prefix "$1/usr" --component cuda >/dev/null
    chmod 644 "$1"/usr/lib/dragoman/*
    write_package "$1" "$2" dragoman-cuda <<CONTROL
Section: non-free/text
Depends: $(libraries_of "$1"), dragoman (= $2) | libdragoman1 (= $2) | dragoman-triton (= $2)
Description: NVIDIA GPU plug-in for the Dragoman translator
 With it, Dragoman runs its models on NVIDIA cards. It needs NVIDIA's driver
 and cuBLAS; "dragoman-cli devices" says what is missing.
CONTROL
}

write_library_package() {
    cmake --install "${built:?}" --strip --prefix "$1/usr" --component library >/dev/null
    mkdir "$1/DEBIAN"
    echo "libdragoman 1 libdragoman1 (>= $2)" >"$1/DEBIAN/shlibs"
    echo "activate-noawait ldconfig" >"$1/DEBIAN/triggers"
    write_package "$1" "$2" libdragoman1 <<CONTROL
Section: libs
Depends: $(libraries_of "$1"), $run_time_packages
Suggests: dragoman, poppler-utils
Description: engine of the Dragoman translator, as a library
 It translates text and documents offline, for other programs.
CONTROL
}

write_development_package() {
    cmake --install "${built:?}" --prefix "$1/usr" --component development >/dev/null
    write_package "$1" "$2" libdragoman-dev <<CONTROL
Section: libdevel
Depends: libdragoman1 (= $2)
Description: headers of the Dragoman translator's library
 It has the headers for C and C++, and the files for CMake and pkg-config.
CONTROL
}

write_triton_package() {
    cmake --install "${built:?}" --strip --prefix "$1/usr" --component triton >/dev/null
    write_package "$1" "$2" dragoman-triton <<CONTROL
Section: text
Depends: $(libraries_of "$1"), libdnnl2
Suggests: dragoman, dragoman-cuda
Description: backend of the Dragoman translator for Triton Inference Server
 With it, NVIDIA's Triton serves any model that Dragoman opens, as text in
 and text out.
CONTROL
}

# The packages that the programs and libraries in a folder link with.
libraries_of() (
    cd "$1" || exit
    mkdir debian
    touch debian/control
    local options=()
    if [[ ${DEB_HOST_ARCH:?} != $(dpkg --print-architecture) ]]; then
        options=("-L${arm_root:?}/shlibs" "-l$arm_root"/{,usr/}lib/aarch64-linux-gnu)
    fi
    find usr/bin usr/lib -type f -print0 2>/dev/null | xargs -0 dpkg-shlibdeps -O --warnings=0 "${options[@]}" |
        sed 's/^shlibs:Depends=//'
    rm -r debian
)

# The third argument is the package's name, and standard input has the rest of its control file.
write_package() {
    local documents="$1/usr/share/doc/$3" architecture=${DEB_HOST_ARCH:?}
    mkdir -p "$documents" "$1/DEBIAN"
    cat "$root/LICENSE" <(echo) "$root/NOTICES.md" >"$documents/copyright"
    printf '%s (%s) stable; urgency=medium\n\n  * Dragoman %s.\n\n -- %s  %s\n' "$3" "$2" "$2" "$maintainer" \
        "$(date --utc --rfc-email --date="@${SOURCE_DATE_EPOCH:?}")" | gzip -9n >"$documents/changelog.gz"
    {
        printf 'Package: %s\nVersion: %s\nArchitecture: %s\nMaintainer: %s\nPriority: optional\nInstalled-Size: %s\n' \
            "$3" "$2" "$architecture" "$maintainer" "$(du -sk "$1/usr" | cut -f 1)"
        cat
    } >"$1/DEBIAN/control"
    (cd "$1" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
    dpkg-deb --root-owner-group --build "$1" "$1/../${3}_${2}_$architecture.deb" >/dev/null
}
