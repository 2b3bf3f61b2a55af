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

# with_ccache COMMAND...: a new build folder uses Ninja, and ccache if it is installed. pip would
# call the compilers by other names than CMake does, and so miss the cache.
with_ccache() {
    local launcher
    launcher=$(command -v ccache) || true
    env CMAKE_{C,CXX,CUDA}_COMPILER_LAUNCHER="$launcher" CC="${CC:-cc}" CXX="${CXX:-c++}" \
        CMAKE_GENERATOR="${CMAKE_GENERATOR:-Ninja}" "$@"
}

run_cmake() {
    with_ccache cmake "$@"
}

# pip_settings -DCMAKE_OPTION...: sets $settings to the same options, as pip takes them.
pip_settings() {
    local option
    local -A values=()
    for option; do
        [[ $option == -D*=* ]] || fail "$option is not of the form -DNAME=VALUE"
        values[${option%%=*}]=${option#*=}
    done
    settings=()
    for option in "${!values[@]}"; do
        settings+=("--config-settings=cmake.define.${option#-D}=${values[$option]}")
    done
}

# configure [CMAKE_OPTION...]: a build folder that exists keeps its generator and its other options.
# A new one is for this machine's GPU, since each further kind takes a minute to compile for.
configure() {
    [[ -f $build/CMakeCache.txt ]] || set -- -DCLEARWAY_ALL_GPUS=OFF "$@"
    run_cmake -S . -B "$build" "$@"
}

# Makes $venv, with what python/requirements.txt lists. $python_options has CMake use it.
make_venv() {
    venv=$(realpath -ms "${CLEARWAY_VENV:-$build/venv}")
    # shellcheck disable=SC2034 # for the caller
    python_options=(-DCLEARWAY_PYTHON=ON "-DPython_EXECUTABLE=$venv/bin/python")
    cmp -s python/requirements.txt "$venv/requirements.txt" && return
    say "Installing python/requirements.txt into $venv"
    { [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"; } &&
        "$venv/bin/pip" install --quiet --disable-pip-version-check -r python/requirements.txt &&
        cp python/requirements.txt "$venv"
}

# compile TARGET...
compile() {
    cmake --build "$build" --parallel "$jobs" --target "$@"
}

# run_tests NAME...: runs those tests, on the back end `cpu` where they take one.
run_tests() {
    local IFS='|'
    ctest --test-dir "$build" --parallel "$jobs" --output-on-failure --no-tests=error \
        --tests-regex "^($*)(\.cpu)?$"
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
