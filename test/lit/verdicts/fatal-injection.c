// A model that ends the process is a crash, and no model writes to a literal.
// RUN: project %t %s && cd %t && printf 'build: cc fatal-injection.c -o tool\nworkloads: {main: ./tool}\n' > fire.yaml
// RUN: printf '#include <fire/model.h>\nFIRE_MODEL(trap, int, Value) { __builtin_trap(); }\n' > trap.h
// RUN: echo 'faults: [{argument: print.count, model: trap, header: trap.h}, {argument: print.name, model: corrupt}]' >> fire.yaml
// RUN: fire run && outcomes | FileCheck %s --implicit-check-not=crash
// CHECK: trap{{.*}}crash
#include <stdio.h>

static void print(char *name, int count) { printf("%s %d\n", name, count); }

int main(void) { print("literal", 2); }
