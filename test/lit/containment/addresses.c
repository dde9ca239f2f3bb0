// Addresses are the same in every run, so output that holds one does not vary.
// REQUIRES: namespaces
// RUN: project %t %s && cd %t
// RUN: printf 'workloads: {w: ./addresses}\nfaults: [{return: unused, model: set, value: 1}]\n' > fire.yaml
// RUN: fire run --build 'cc -o addresses addresses.c' --no-shortcuts | grep 'masked'
#include <stdio.h>
#include <stdlib.h>

int unused(void) { return 0; }

int main(void) {
  unused();
  printf("%p\n", malloc(1));
}
