// RUN: each-fault %s --models relational,arithmetic | FileCheck %s
#include <assert.h>
#include <stdio.h>
#define LOG_DEBUG(v) fprintf(stdout, "%.0d", v)
static void log_error(int v) { (void)v; }
static int LogAndApply(int v) { return v; }
int main(int argc, char **argv) {
  assert(argc > 0 && argv);
  LOG_DEBUG(argc - 1);
  fprintf(stderr, "%d", argc + 1);
  log_error(argc * 2);
  printf("%d", LogAndApply(argc + 0) + 2);
}
// Only the last sum is worth a reader's time.
// CHECK: dormant: 3
// CHECK-NEXT: 12: LogAndApply(argc + 0) + 2 -> LogAndApply(argc + 0) - 2: -1
// CHECK-NOT: {{.+}}
