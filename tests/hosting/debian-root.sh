# Makes a bare Debian from this machine's own apt sources. Source scripts/common.sh first.
# shellcheck shell=bash

# debian_root TARGET [mmdebstrap flags...]: the target is a folder or a .tar file.
debian_root() {
    local file sources=() settings
    ((EUID == 0)) || fail "this needs root"
    need mmdebstrap
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/debian.sources; do
        if grep -qsE '^(deb|Types:)' "$file"; then sources+=("$file"); fi
    done
    settings=$(apt-config dump --no-empty Acquire::http Acquire::Check-Date Acquire::Check-Valid-Until)
    # Like Debian's slim images, it has neither manuals nor the whole of Perl, which the hook saves.
    quietly mmdebstrap --variant=apt ${settings:+"--aptopt=$settings"} \
        --hook-dir=/usr/share/mmdebstrap/hooks/merged-usr \
        --dpkgopt='path-exclude=/usr/share/'{doc,info,locale,man}'/*' \
        --dpkgopt='path-include=/usr/share/'{'doc/*/copyright','man/man[1-9]'} "${@:2}" \
        "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "$1" "${sources[@]}"
}
