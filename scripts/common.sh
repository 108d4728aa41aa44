# What the scripts share: the root of the checkout, installing what is missing, and building.
# shellcheck shell=bash

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
UNPACKED=$ROOT/build/unpacked
export PATH=$PATH:/usr/sbin:$UNPACKED/usr/bin:$UNPACKED/usr/sbin

say() {
    echo "${0##*/}: $*" >&2
}

fail() {
    say "$@"
    exit 1
}

# A package is there if dpkg has it, or if a program of its name is on the PATH.
is_present() {
    [[ $(dpkg-query --show --showformat '${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]] ||
        type -P "$1" >/dev/null
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Makes the rest of the caller's subshell the only one that installs, since scripts may run together.
take_turn() {
    local lock
    mkdir -p "$ROOT/build"
    exec {lock}>>"$ROOT/build/install.lock"
    flock "$lock"
}

# Sets the caller's `missing` and readies apt for them. False if there is nothing for apt to do.
prepare_apt() {
    local package
    for package; do
        is_present "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 1

    if ! command -v apt-get >/dev/null; then
        say "there is no apt, so going on as if these were installed (Debian's names): ${missing[*]}"
        return 1
    fi
    ((EUID == 0)) || command -v sudo >/dev/null ||
        fail "please run this as root and try again: apt-get install ${missing[*]}"
    say "getting these with apt: ${missing[*]}"
    as_root apt-get update -qq >&2 || say "some package lists are out of date; trying anyway"
}

# need PACKAGE...: installs those that are missing with apt.
need() (
    local missing=()
    take_turn
    prepare_apt "$@" || return 0
    quietly as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -o DPkg::Lock::Timeout=600 -y --no-install-recommends "${missing[@]}" ||
        fail "apt could not install: ${missing[*]}"
)

# Like need, for servers: installing one would start it on a public port, so it goes under build/.
need_unpacked() (
    local missing=() package
    take_turn
    prepare_apt "$@" || return 0
    mkdir -p "$UNPACKED" && cd "$UNPACKED" || exit
    quietly apt-get download "${missing[@]}" || fail "apt could not download: ${missing[*]}"
    for package in *.deb; do
        dpkg-deb --extract "$package" . && rm "$package"
    done
)

# need_conda FOLDER PACKAGE...: installs them from conda-forge into that folder, unless it is there.
need_conda() {
    [[ -e $1/installed ]] && return
    command -v micromamba >/dev/null ||
        fail "please install micromamba, which gets this from conda-forge, and try again: ${*:2}"
    say "getting this with micromamba: ${*:2}"
    rm -rf "$1"
    quietly micromamba create --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}" ||
        fail "micromamba could not install: ${*:2}"
    touch "$1/installed"
}

BUILD_PACKAGES=(gcc libc6-dev make cmake pkg-config
    libwebsockets-dev libcjson-dev libsqlite3-dev zlib1g-dev libssl-dev libpng-dev libgif-dev
    libnats-dev)

# need_build_tools [PACKAGE...]
need_build_tools() {
    need "${BUILD_PACKAGES[@]}" "$@"
}

# Installs the tools in tests/package.json, unless they are newer than its lock file.
need_node_tools() (
    need npm # which brings Node
    take_turn
    [[ $ROOT/tests/node_modules/.package-lock.json -nt $ROOT/tests/package-lock.json ]] && return
    say "installing the tools in tests/package.json with npm"
    cd "$ROOT/tests" && npm ci --ignore-scripts >&2
)

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    echo "$output" >&2
    return 1
}

# build PRESET [TARGET...]: builds in build/PRESET. LIFEBOARD_WERROR=ON makes warnings errors.
build() (
    cd "$ROOT" || exit
    need_build_tools libcmocka-dev
    quietly cmake --preset "$1" ${LIFEBOARD_WERROR:+"-DLIFEBOARD_WERROR=$LIFEBOARD_WERROR"} &&
        quietly cmake --build "build/$1" --parallel "$(nproc)" ${2:+--target "${@:2}"}
)
