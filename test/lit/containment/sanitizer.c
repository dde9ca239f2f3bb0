// Limits hold under a sanitizer, and its report is kept.
// RUN: project %t %s && cd %t
// RUN: grep '^// YAML ' %s | cut -c9- > fire.yaml
// RUN: fire run
// RUN: outcomes | FileCheck %s
// CHECK-DAG: value 2: run: masked
// CHECK-DAG: value 4: run: crash: -: {{.*}}heap-buffer-overflow
// CHECK-DAG: value -1: run: exhausted
// RUN: fire show $(outcomes | grep 'value 4' | awk '{print $NF}') | FileCheck %s --check-prefix SHOW
// SHOW: ERROR: AddressSanitizer: heap-buffer-overflow
// SHOW: in main

// YAML build: cc -g -fsanitize=address -o sanitizer sanitizer.c
// YAML workloads: {run: ./sanitizer}
// YAML faults: [{return: slot, model: set, value: [2, 4, -1]}]
#include <stdlib.h>
#include <string.h>

int slot(void) { return 1; }

int main(void) {
  int *Numbers = calloc(4, sizeof(int)), Slot = slot();
  for (int I = 0; Slot < 0 && I < 3000; ++I)
    memset(malloc(1 << 20), 1, 1 << 20);
  Numbers[Slot] = 1;
  free(Numbers);
}
