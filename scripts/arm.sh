# shellcheck shell=bash
# What a build for arm64 needs on another kind of machine. Source it after setup.sh.
: "${root:?}"
arm_root="$root/build/arm64-root"

# Unpacks Debian's arm64 packages into a folder. To install them beside the machine's own would upgrade its C
# library, and would remove the libraries that Debian allows for only one architecture.
prepare_arm() {
    local wanted=(libgtest-dev libgmock-dev libcpp-httplib-dev libsimde-dev libboost-context-dev libstdc++-12-dev)
    local apt="$arm_root/apt" package link
    for package in "${product_packages[@]:?}"; do
        [[ $package != *-dev ]] || wanted+=("$package")
    done
    install_packages g++-aarch64-linux-gnu qemu-user
    [[ $(cat "$arm_root/packages.txt" 2>/dev/null) != "${wanted[*]}" ]] || return 0

    say "unpacking Debian's arm64 libraries into $arm_root"
    rm -rf "$arm_root"
    mkdir -p "$apt"/{lists,archives}/partial
    touch "$apt/status"
    local options=(--quiet=2 -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$apt"
        -o "Dir::State::status=$apt/status" -o "Dir::Cache=$apt" -o "APT::Sandbox::User=$(id -un)")
    apt-get "${options[@]}" update </dev/null >&2
    apt-get "${options[@]}" install --download-only --no-install-recommends "${wanted[@]}" </dev/null >&2
    for package in "$apt"/archives/*.deb; do
        dpkg-deb --extract "$package" "$arm_root"
        # Which package has each shared library, for the dependencies of ours.
        dpkg-deb --info "$package" shlibs >>"$arm_root/shlibs" 2>/dev/null || true
    done
    rm -r "$apt"
    find "$arm_root" -lname '/*' | while read -r link; do
        ln --symbolic --force --no-dereference "$arm_root$(readlink "$link")" "$link"
    done
    echo "${wanted[*]}" >"$arm_root/packages.txt"
}
