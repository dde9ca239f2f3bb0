// Transient faults share the run up to their hit, with its output and open files,
// unless the program has looked at the clock.
// RUN: rm -rf %t && mkdir -p %t/log && project %t/p %s && cd %t/p
// RUN: grep '^// YAML ' %s | cut -c9- > fire.yaml && seq 3000 > numbers
// RUN: export LOG=%t/log/starts
// RUN: fire run --jobs 1 && outcomes > %t/fast && test $(wc -l < $LOG) -lt 11
// RUN: FileCheck %s < %t/fast
// CHECK-DAG: bit 0, at hit 5: w: masked
// CHECK-DAG: bit 0, at hit 2900: w: masked
// CHECK-DAG: bit 1, at hit 1500: w: wrong-output
// CHECK-DAG: bit 1, at hit 3001: w: not-reached
// RUN: fire run --no-shortcuts && outcomes | diff - %t/fast
// RUN: rm $LOG && env TIMED=1 fire run --jobs 1 && outcomes | diff - %t/fast
// RUN: test $(wc -l < $LOG) -gt 16

// YAML build: cc -o resumed resumed.c
// YAML workloads: {w: {run: ./resumed, outputs: [sum]}}
// YAML golden-runs: 2
// YAML writable: [../log]
// YAML faults:
// YAML   - {return: twice, model: bit-flip, bit: [0, 1, 2, 3], when: transient, at: 5}
// YAML   - {return: twice, model: bit-flip, bit: [0, 1, 2, 3], when: transient, at: 1500}
// YAML   - {return: twice, model: bit-flip, bit: [0, 1, 2, 3], when: transient, at: 2900}
// YAML   - {return: twice, model: bit-flip, bit: [0, 1, 2, 3], when: transient, at: 3001}
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

int twice(int Value) { return Value * 2; }

int main(void) {
  FILE *Log = fopen(getenv("LOG"), "a"), *Numbers = fopen("numbers", "r");
  fputs("started\n", Log);
  fclose(Log);
  if (getenv("TIMED"))
    time(NULL);
  usleep(5000);
  int Sum = 0;
  for (int Value; fscanf(Numbers, "%d", &Value) == 1; Sum += Value)
    printf("%d\n", twice(Value) / 2);
  fprintf(fopen("sum", "w"), "%d\n", Sum);
}
