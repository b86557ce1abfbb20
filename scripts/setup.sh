#!/bin/sh
# Installs what is missing, and says what.  usage: scripts/setup.sh [dev]
# Debian packages go in through apt, Python packages into .venv. "dev" adds linters and tests,
# and for those of the provider an OpenSSL 3.5, if micromamba is there.
set -eu
cd "$(dirname "$0")/.."

have() { command -v "$1" >/dev/null 2>&1; }
compiles() { printf '#include <string.h>\nint main(void) { return 0; }' | "$@" -xc - -o /dev/null 2>/dev/null; }
links_a_fuzzer() { echo 'int LLVMFuzzerTestOneInput(void) { return 0; }' | clang -fsanitize=fuzzer -xc - -o /dev/null 2>/dev/null; }
is_good_python() { "$1" -c 'import ensurepip, ssl, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }
find_python() {
    for python in ${PYTHON:-} python3 /usr/bin/python3; do
        if is_good_python "$python"; then return 0; fi
    done
    return 1
}

arm_gcc=${CROSS_PREFIX:-arm-none-eabi}-gcc
missing=
have "$arm_gcc" || missing="$missing gcc-arm-none-eabi"
compiles "$arm_gcc" --specs=nosys.specs || missing="$missing libnewlib-arm-none-eabi"
compiles "${HOST_CC:-cc}" || missing="$missing gcc libc6-dev"
find_python || missing="$missing python3-venv"
if [ "${1:-}" = dev ]; then
    for tool in clang clang-format cmake cppcheck git gdb-multiarch openocd pkg-config qemu-system-arm valgrind; do
        have $tool || missing="$missing $tool"
    done
    links_a_fuzzer || missing="$missing libclang-rt-dev"
    compiles s390x-linux-gnu-gcc || missing="$missing gcc-s390x-linux-gnu libc6-dev-s390x-cross"
    have qemu-s390x || missing="$missing qemu-user"
    have st-flash || missing="$missing stlink-tools"
    have ip || missing="$missing iproute2"
fi

may_install=true
if have apt-get && [ "$(id -u)" = 0 ]; then
    as_root=
elif [ -n "$missing" ] && have apt-get && have sudo && sudo -n true 2>/dev/null; then
    as_root=sudo
else
    may_install=false
fi
if [ -n "$missing" ]; then
    install="apt-get install -y --no-install-recommends$missing"
    if ! $may_install; then
        echo "Some packages are missing. Run this line, or its like for your system, and try again:" >&2
        echo "sudo apt-get update && sudo $install" >&2
        exit 2
    fi
    echo "Installing with apt:$missing" >&2
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive $install -qq >/dev/null
fi
find_python || { echo "Python 3.11 or later is needed: name one in PYTHON" >&2; exit 2; }

# A virtual environment does not survive being moved.
if [ "$(cat .venv/made-in 2>/dev/null)" != "$(pwd -P)" ] || ! is_good_python .venv/bin/python; then
    "$python" -m venv --clear .venv
    pwd -P >.venv/made-in
fi
stamp=.venv/installed${1:+-$1}
wanted=$(cksum <pyproject.toml)
if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
    echo "Installing sigm4 and the Python packages of pyproject.toml into .venv" >&2
    .venv/bin/python -m pip install --quiet --disable-pip-version-check -e ".${1:+[$1]}"
    echo "$wanted" >.venv/installed
    echo "$wanted" >"$stamp"
fi
if [ "${1:-}" = dev ] && [ -z "${OPENSSL_PREFIX:-}" ] && [ ! -x .venv/openssl/bin/openssl ] && have micromamba; then
    echo "Installing OpenSSL 3.5 from conda-forge into .venv/openssl" >&2
    micromamba create --quiet --yes --prefix "$(pwd -P)/.venv/openssl" --override-channels --channel conda-forge openssl=3.5 >/dev/null
fi
