# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds. Messages go to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Each entry is a Debian package, a colon, and how to see it on any distribution: a program
# (bin=), a pkg-config name with its oldest version (pc=), a header (h=), a Python module (py=), or
# "deb" for dpkg alone.
essential_needs=("gcc:bin=${CC:-cc}" libc6-dev:h=stdio.h meson:bin=meson ninja-build:bin=ninja
    pkg-config:bin=pkg-config 'libglib2.0-dev:pc=glib-2.0 >= 2.66' 'libhwloc-dev:pc=hwloc >= 2.4'
    'libjansson-dev:pc=jansson >= 2.13' libdw-dev:pc=libdw)
# roofline builds without these. meson downloads libcsv, and the program says what else it lacks.
optional_needs=(libcsv-dev:h=csv.h libzydis-dev:h=Zydis/Disassembler.h
    libiberty-dev:h=libiberty/demangle.h gnuplot-nox:bin=gnuplot fonts-liberation:deb)
# shellcheck disable=SC2034
build_needs=("${essential_needs[@]}" "${optional_needs[@]}")
# The second compiler, which builds the sanitized program and the fuzzers.
# shellcheck disable=SC2034
clang_needs=(clang-22:bin=clang-22 libomp-22-dev:deb libclang-rt-22-dev:deb)

# The names on Red Hat's family, where they differ from Debian's.
declare -A red_hat_names=([libc6-dev]=glibc-devel [pkg-config]=pkgconf-pkg-config
    [libglib2.0-dev]=glib2-devel [libhwloc-dev]=hwloc-devel [libjansson-dev]=jansson-devel
    [libdw-dev]=elfutils-devel [libcsv-dev]=libcsv-devel [libzydis-dev]=zydis-devel
    [libiberty-dev]=binutils-devel [gnuplot-nox]=gnuplot [fonts-liberation]=liberation-sans-fonts)

# Debian's Python modules are for Debian's Python, which may not be the first on the PATH.
python=python3
[ ! -x /usr/bin/python3 ] || python=/usr/bin/python3

have() {
    local probe=${1#*:}
    local wanted=${probe#*=}
    # shellcheck disable=SC2086 # CC and CPPFLAGS may hold several words.
    case $probe in
    bin=*) command -v "${wanted%% *}" ;;
    pc=*) pkg-config --exists "$wanted" ;;
    h=*) echo "#include <$wanted>" | ${CC:-cc} ${CPPFLAGS:-} -E - ;;
    py=*) "$python" -c "import $wanted" ;;
    deb) ! command -v dpkg-query || dpkg-query -W -f '${Status}' "${1%%:*}" | grep 'ok installed' ;;
    esac >/dev/null 2>&1
}

# Prints the packages of the entries that are missing, one a line.
missing() {
    local entry
    for entry in "$@"; do
        have "$entry" || echo "${entry%%:*}"
    done
}

# Installs those of the packages that this release of Debian has. Fails without apt or root.
apt_install() {
    local as_root=() offered=() package
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    command -v apt-get >/dev/null && command -v "${as_root[0]:-true}" >/dev/null || return 1
    echo "Installing the missing Debian packages${as_root:+ through sudo}: $*" >&2
    # One source that cannot be reached fails the update, and need not matter.
    "${as_root[@]}" true && { "${as_root[@]}" apt-get update -qq >&2 || true; } || return 1
    for package in "$@"; do
        if apt-get install --simulate "$package" >/dev/null 2>&1; then
            offered+=("$package")
        else
            echo "This system offers no $package." >&2
        fi
    done
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${offered[@]}" >/dev/null </dev/null
}

# Says how root would install the packages on this distribution.
explain() {
    local package names=()
    if command -v apt-get >/dev/null; then
        echo "As root, run: apt-get install $*"
    elif [ -e /etc/redhat-release ] || command -v dnf >/dev/null; then
        for package in "$@"; do
            names+=("${red_hat_names[$package]:-$package}")
        done
        echo "As root, run: dnf install --setopt=strict=0 ${names[*]}"
        echo "On RHEL and its rebuilds, enable the CRB and EPEL repositories first."
    else
        echo "Install your distribution's versions of these Debian packages: $*"
    fi >&2
}

# Installs the entries that are missing, or ends the script.
need() {
    local packages
    mapfile -t packages < <(missing "$@")
    [ ${#packages[@]} = 0 ] || apt_install "${packages[@]}" || true
    mapfile -t packages < <(missing "$@")
    [ ${#packages[@]} = 0 ] || { explain "${packages[@]}" && exit 3; }
}

suggest_the_bundle() {
    cat >&2 <<END
Without root, or on a system that has no GCC 16, use the bundle, which needs nothing installed, or
build in a conda-forge environment. See $root/docs/installing.md.
END
}

# As `need` for a user's build, which goes on without the optional packages. Those are looked for
# only before the first build, so that nobody is asked for a password at every run.
need_to_build() {
    local folder=$root/$1 essential optional=()
    mapfile -t essential < <(missing "${essential_needs[@]}")
    [ -f "$folder/build.ninja" ] || mapfile -t optional < <(missing "${optional_needs[@]}")
    [ $((${#essential[@]} + ${#optional[@]})) -gt 0 ] || return 0
    # A complete conda environment has its own compiler, which would not see the system's packages.
    [ -n "${CONDA_PREFIX:-}" ] && [ ${#essential[@]} = 0 ] && return 0

    apt_install "${essential[@]}" "${optional[@]}" && optional=()
    mapfile -t essential < <(missing "${essential_needs[@]}")
    if [ ${#essential[@]} -gt 0 ]; then
        echo "roofline cannot be built here, as tools or libraries that it needs are missing or too old." >&2
        explain "${essential[@]}" "${optional[@]}"
        suggest_the_bundle
        exit 3
    elif [ ${#optional[@]} -gt 0 ]; then
        echo "Going on without some optional packages." >&2
        explain "${optional[@]}"
    fi
}

# environment FOLDER PACKAGE... Installs conda-forge's packages in the folder, unless they are there.
environment() {
    local folder=$1 conda log
    shift
    [ "$(cat "$folder/complete" 2>/dev/null)" != "$*" ] || return 0
    conda=$(command -v micromamba || command -v mamba || command -v "${CONDA_EXE:-conda}") || {
        echo "This needs micromamba, mamba or conda, to fetch conda-forge's compiler." >&2
        exit 3
    }
    echo "Fetching conda-forge's packages into $folder" >&2
    rm -rf "$folder"
    log=$("$conda" create --yes --prefix "$folder" --override-channels --channel conda-forge "$@" 2>&1) ||
        { tail -n 40 <<<"$log" >&2 && exit 3; }
    echo "$*" >"$folder/complete"
}

# build FOLDER [MESON OPTION...]. Silent unless it has work to do, or fails.
build() {
    local folder=$root/$1 log
    shift
    if [ ! -f "$folder/build.ninja" ]; then
        echo "Building in $folder. The first build takes a minute or two." >&2
        log=$(meson setup "$folder" "$root" "$@" 2>&1) || { echo "$log" >&2 && exit 3; }
    fi
    log=$(ninja -C "$folder" 2>&1) || { grep -v "^\[[0-9]*/" <<<"$log" >&2; exit 3; }
}
