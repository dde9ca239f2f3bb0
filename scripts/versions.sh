# shellcheck shell=bash disable=SC2034
# The tool versions that FIRE needs, for the scripts that source this file.
gcc_version=16
llvm_version=$(<"$(dirname "${BASH_SOURCE[0]}")/llvm-version")
cmake_version=$(sed -n 's/^cmake_minimum_required(VERSION \(.*\))/\1/p' "$(dirname "${BASH_SOURCE[0]}")/../CMakeLists.txt")

# Exits with a message unless micromamba is installed. $1 names what it would install.
require_micromamba() {
  command -v micromamba >/dev/null && return
  echo "micromamba is not on PATH. It is needed to install $1 from conda-forge;" \
    "see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
  exit 1
}

# Prints the flag that gives Clang the standard library of the default GCC.
get_clang_library_flag() {
  echo "--gcc-install-dir=$(dirname "$(realpath "$(g++ -print-libgcc-file-name)")")"
}

# Makes CMake choose Clang, with that library.
export_clang_compilers() {
  CC="clang-$llvm_version $(get_clang_library_flag)" CXX="clang++-$llvm_version $(get_clang_library_flag)"
  export CC CXX
}
