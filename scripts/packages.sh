# shellcheck shell=bash
# The Debian packages that the project needs, and how they are installed. Other scripts source it.

# shellcheck disable=SC2034
BUILD_PACKAGES=(build-essential cmake file pkg-config libgsl-dev libhdf5-dev libinih-dev
    libjansson-dev ocl-icd-opencl-dev pocl-opencl-icd zlib1g-dev)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Touches the system only if a package is missing.
install_packages() {
    local package missing=()
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>&1) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    as_root apt-get update -qq || echo "Some package lists could not be updated." >&2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        -o Dpkg::Use-Pty=0 "${missing[@]}"
}
