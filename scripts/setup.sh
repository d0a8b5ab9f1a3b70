# shellcheck shell=bash
# What ./run, ./check and .ci/run share. Source it with $root set to the checkout. It writes only to stderr.
: "${root:?}"

# Debian 12's names. Other systems get the list and install their own equivalents.
product_packages=(
    ca-certificates g++ cmake ninja-build ccache pkg-config
    qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev fonts-dejavu-core fonts-noto-color-emoji
    libdnnl-dev libhwy-dev libeigen3-dev libsentencepiece-dev libicu-dev libre2-dev libcld2-dev libzip-dev
    nlohmann-json3-dev libcli11-dev libfmt-dev libboost-dev libcurl4-openssl-dev libssl-dev
    zlib1g-dev libzstd-dev libarchive-dev libyaml-cpp-dev libpugixml-dev
    libexpat1-dev libsqlite3-dev libmd4c-dev libmd4c-html0-dev libxxhash-dev
    poppler-utils libqpdf-dev libpango1.0-dev tesseract-ocr tesseract-ocr-eng
    fonts-liberation2 fonts-crosextra-carlito fonts-noto-core
)

say() { echo "dragoman: $*" >&2; }

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]; }

# Installs those of the product's packages, and of any given, that are missing.
install_packages() {
    local wanted=("${product_packages[@]}" "$@") missing=() as_root=() package
    if ! command -v apt-get >/dev/null; then
        say "there is no apt here; if the build fails, install the equivalents of: ${wanted[*]}"
        return
    fi
    for package in "${wanted[@]}"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "there is no sudo here; as root, run: apt-get install ${missing[*]}"
            exit 1
        fi
        as_root=(sudo)
    fi
    say "installing ${missing[*]}"
    "${as_root[@]}" apt-get update </dev/null >&2 || say "the package lists could not all be updated"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install --yes --no-install-recommends "${missing[@]}" </dev/null >&2
}

# Configures a CMake preset, and builds it or the targets named after it. With nothing to do, it is silent.
build() {
    local folder="$root/build/$1"
    export CCACHE_BASEDIR="$root"
    # So that ./check takes the objects of ./run. Their warnings are shown again, but fail only .ci/run.
    export CCACHE_IGNOREOPTIONS=${CCACHE_IGNOREOPTIONS-"-Werror -Werror=all-warnings"}
    [[ -f $folder/build.ninja ]] || cmake -S "$root" --preset "$1" </dev/null >&2
    ninja -C "$folder" -j "$(($(nproc) + 1))" "${@:2}" </dev/null |
        sed --unbuffered '/^ninja: no work to do/d; /^ninja: Entering directory/d; /Re-checking globbed/d' >&2
}

# Makes build/NAME a Python environment with the packages of a requirements file.
python_environment() {
    local folder="$root/build/$1"
    cmp --silent "$2" "$folder/installed.txt" && return
    python3 -m venv "$folder" >&2
    "$folder/bin/pip" install --quiet --requirement "$2" >&2
    cp "$2" "$folder/installed.txt"
}
