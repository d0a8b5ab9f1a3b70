# shellcheck shell=bash
# The relocatable archive: the programs with every library but glibc, and the notices of those.
: "${root:?}"

# Takes a new folder, and writes the archive beside it.
write_archive() {
    local libraries plugin file
    libraries=/usr/lib/$(uname -m)-linux-gnu
    local loaded_at_run_time=("$libraries"/lib{curl.so.4,dnnl.so.2})
    local fonts=(/usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf)
    local copied=("${loaded_at_run_time[@]}" "${fonts[@]}")
    for file in main cuda; do
        cmake --install "$root/build/release" --strip --prefix "$1" --component "$file" >/dev/null
    done
    mv "$1/bin" "$1/libexec"
    mkdir -p "$1/bin" "$1/lib" "$1/share/fonts"
    install -m 755 "$root/packaging/launcher" "$1/bin/dragoman"
    install -m 755 "$root/packaging/launcher" "$1/bin/dragoman-cli"
    printf '[Paths]\nPrefix = ..\nPlugins = plugins\n' >"$1/libexec/qt.conf"
    cp "$root/packaging/fonts.conf" "${fonts[@]}" "$1/share/fonts"
    cp "${loaded_at_run_time[@]}" "$1/lib"

    for plugin in platforms/libq{xcb,wayland-generic,offscreen} iconengines/libqsvgicon imageformats/libqsvg \
        platforminputcontexts/lib{compose,ibus}platforminputcontextplugin platformthemes/libqxdgdesktopportal \
        wayland-shell-integration/libxdg-shell wayland-decoration-client/libbradient; do
        file="$libraries/qt6/plugins/$plugin.so"
        install -D "$file" "$1/plugins/$plugin.so"
        copied+=("$file")
    done
    while read -r file; do
        [[ $(package_of "$file") != libc6 ]] || continue
        cp "$file" "$1/lib"
        copied+=("$file")
    done < <(ldd "$1"/libexec/dragoman* "$1/lib/dragoman/dragoman-pdf" "$1"/lib/*.so* "$1"/plugins/*/* | awk '$2 == "=>" { print $3 }' | sort -u)

    # shellcheck disable=SC2016
    {
        patchelf --set-rpath '$ORIGIN/../lib' "$1"/libexec/dragoman*
        patchelf --set-rpath '$ORIGIN/..' "$1/lib/dragoman/dragoman-pdf"
        patchelf --set-rpath '$ORIGIN' "$1"/lib/*.so*
        patchelf --set-rpath '$ORIGIN/../../lib' "$1"/plugins/*/*
    }
    copy_notices "$1/share/doc/dragoman/bundled" "${copied[@]}"
    tar --create --file "$1-linux-$(uname -m).tar.xz" --use-compress-program 'xz -T0 -2' --owner 0 --group 0 --sort name \
        --mtime "@${SOURCE_DATE_EPOCH:?}" --directory "${1%/*}" "${1##*/}"
}

# Debian lists some files under /lib, and some under /usr/lib.
package_of() {
    local file
    file=$(realpath "$1")
    { dpkg-query --search "$file" 2>/dev/null || dpkg-query --search "${file#/usr}"; } | cut -d : -f 1
}

# Takes a new folder, and the files that were bundled.
copy_notices() {
    local file package
    mkdir "$1"
    cp -r /usr/share/common-licenses "$1"
    for file in "${@:2}"; do package_of "$file"; done | sort -u | while read -r package; do
        cp "/usr/share/doc/$package/copyright" "$1/$package.txt"
        dpkg-query --show --showformat '${Package}: Debian source package ${source:Package} ${source:Version}\n' "$package"
    done >"$1/SOURCES.txt"
}
