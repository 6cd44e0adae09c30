# shellcheck shell=bash
# Finds or installs the tools of the scripts in this folder, which source it from the project's root.
# Debian's packages go to the system, and all else to target/tools.

TOOLS=$PWD/target/tools
# CI denies warnings, and each new Rust brings new ones, so it moves only when this does.
export PINNED_RUST=1.95.0
if [ -d "$HOME/.cargo/bin" ]; then PATH=$PATH:$HOME/.cargo/bin; fi

fail() {
    echo "$0: $*" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

install_from_debian() {
    has apt-get || fail "install what Debian calls: $*"
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" -eq 0 ] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@"
}

# Takes PROGRAM, or PROGRAM:PACKAGE where Debian's package has another name.
need_programs() {
    local wanted missing=()
    for wanted in "$@"; do
        has "${wanted%:*}" || missing+=("${wanted#*:}")
    done
    if [ ${#missing[@]} -gt 0 ]; then install_from_debian "${missing[@]}"; fi
}

need_python() {
    if ! python3 -c 'import ensurepip, venv' 2>/dev/null; then install_from_debian python3-venv; fi
}

# Installs the packages, and puts their programs first on PATH.
use_from_pypi() {
    need_python
    [ -x "$TOOLS/python/bin/pip" ] || python3 -m venv "$TOOLS/python"
    "$TOOLS/python/bin/pip" install --quiet --disable-pip-version-check "$@"
    PATH=$TOOLS/python/bin:$PATH
}

# The same from conda-forge, into the folder that the first argument names.
use_from_conda_forge() {
    local folder=$TOOLS/$1
    shift
    if [ "$(cat "$folder/installed" 2>/dev/null)" != "$*" ]; then
        has micromamba || fail "install micromamba, or else: $*"
        rm -rf "$folder"
        micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@"
        echo "$*" >"$folder/installed"
    fi
    PATH=$folder/bin:$PATH
}

# Makes `cargo` the one of this version of Rust, with rustfmt and clippy.
use_rust() {
    local version=$1
    if [[ $(rustc --version 2>/dev/null) = "rustc $version "* ]] &&
        cargo fmt --version >/dev/null 2>&1 && cargo clippy --version >/dev/null 2>&1; then
        return
    fi
    if has rustup && rustup toolchain install "$version" --no-self-update \
        --profile minimal --component rustfmt,clippy; then
        export RUSTUP_TOOLCHAIN=$version
    else
        use_from_conda_forge "rust-$version" "rust=$version"
    fi
}
