# shellcheck shell=bash
# What the scripts share. They source it from the top of the checkout.
# CLEARWAY_BUILD names the build folder, and CMAKE_BUILD_PARALLEL_LEVEL the number of jobs.

build=${CLEARWAY_BUILD:-build}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

say() {
    printf '== %s\n' "$*" >&2
}

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# need GROUP...: installs whichever packages of those groups in packages.txt are missing.
need() {
    local group names package missing=() as_root=()
    while read -r group names; do
        [[ " $* " == *" $group "* ]] || continue
        for package in $names; do
            is_installed "$package" || missing+=("$package")
        done
    done <scripts/packages.txt
    ((${#missing[@]})) || return 0

    if ! command -v apt-get >/dev/null; then
        say "This is not Debian or Ubuntu. Going on as if you have the likes of: ${missing[*]}"
        return 0
    fi
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "There is no sudo here. As root, run: apt-get install ${missing[*]}"
            return 1
        fi
        as_root=(sudo)
    fi
    say "Installing missing packages with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq || say "Some package lists are stale; trying with those"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}"
}

# run_cmake OPTION...: a new build folder uses Ninja, and ccache if it is installed.
run_cmake() {
    local launcher
    launcher=$(command -v ccache) || true
    env CMAKE_{C,CXX,CUDA}_COMPILER_LAUNCHER="$launcher" \
        CMAKE_GENERATOR="${CMAKE_GENERATOR:-Ninja}" cmake "$@"
}

# configure [CMAKE_OPTION...]: a build folder that exists keeps its generator and its other options.
configure() {
    run_cmake -S . -B "$build" "$@"
}

# compile TARGET...
compile() {
    cmake --build "$build" --parallel "$jobs" --target "$@"
}

fail() {
    say "$@"
    exit 1
}

# Moves to an empty folder, which is removed on exit. $checkout and $build stay usable.
enter_scratch() {
    # shellcheck disable=SC2034 # for the caller
    checkout=$PWD
    build=$(realpath -m "$build")
    scratch=$(mktemp -d)
    export CCACHE_BASEDIR=$scratch # so that the folder's random name causes no misses
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch" || exit
}

# build_project SOURCE_FOLDER BUILD_FOLDER [CMAKE_OPTION...]: for a project that uses Clearway.
build_project() {
    run_cmake -S "$1" -B "$2" "${@:3}" >/dev/null
    cmake --build "$2" --parallel "$jobs" >"$2/log" || fail "$(cat "$2/log")"
}
