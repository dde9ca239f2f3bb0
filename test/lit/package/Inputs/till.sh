#!/bin/bash
# till.sh CMAKE_OPTION...: uses the package on the project in the current folder.
set -euo pipefail
variants() {
  for program in build/mutants/*; do "$program"; done | sort
}
cmake -B build "$@" >&2

echo one
cmake --build build --target till-mutants-list >&2
FIRE_MUTANT=$(grep total.cpp build/till-mutants.txt | cut -d' ' -f1) \
  cmake --build build --target till-mutants >&2
variants

echo all
cmake --build build --target till-mutants >&2
variants
grep -B1 'does not compile' build/till-mutants.txt

echo unchanged
touch stamp
cmake --build build --target till-mutants >&2
find build -newer stamp '(' -name '*.o' -o -name 'till-arithmetic-*' -type f ')'

echo edited
sed -i 's/Price - 3/Price/' discount.cpp
cmake --build build --target till-mutants >&2
variants
echo "objects: $(find build/CMakeFiles/fire-*/variants -name '*.o' -newer stamp -printf '%f ')"

echo instrumented
cmake --build build >&2
ctest --test-dir build >&2
build/till-fire
FIRE_FAULT=$(cut -d' ' -f1 build/till-fire.txt) build/till-fire
