// RUN: each-fault %s -- -pthread | FileCheck %s --match-full-lines
// FAULTS: calls: {take: {returns: null, errno: ENOMEM}}
// FAULTS: faults:
// FAULTS:   - {call: [malloc, pthread_create, take, close]}
// FAULTS:   - {call: fwrite, errno: each}
// FAULTS:   - {call: [write, fwrite], model: short}
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static void *idle(void *p) { return p; }
static struct { void *(*take)(size_t); } hooks = {malloc};
static void show(long result) {
  printf("%ld/%d ", result, errno);
  errno = 0;
}
int main(void) {
  FILE *file = fopen("/dev/null", "w");
  int size = 1, descriptor = dup(fileno(file));
  fputc(0, file), errno = 0; // The first write asks whether it is a terminal.
  pthread_t thread;
  void *volatile block = malloc(size++);
  show(block != 0);
  show(hooks.take(1) != 0);
  show(write(descriptor, "abcd", 4));
  show(fwrite("abcd", 1, 4, file));
  show(close(descriptor));
  show(pthread_create(&thread, 0, idle, 0));
  printf("size %d, error %d, open %d", size, ferror(file), fcntl(descriptor, F_GETFD) >= 0);
}

// CHECK: dormant: 1/0 1/0 4/0 4/0 0/0 0/0 size 2, error 0, open 0
// CHECK-NEXT: 24: call malloc: fail errno ENOMEM: 0/12 1/0 4/0 4/0 0/0 0/0 size 2, error 0, open 0
// CHECK-NEXT: 26: call take: fail errno ENOMEM: 1/0 0/12 4/0 4/0 0/0 0/0 size 2, error 0, open 0
// CHECK-NEXT: 29: call close: fail errno EIO: 1/0 1/0 4/0 4/0 -1/5 0/0 size 2, error 0, open 0
// CHECK-NEXT: 30: call pthread_create: fail errno EAGAIN: 1/0 1/0 4/0 4/0 0/0 11/0 size 2, error 0, open 0
// CHECK-NEXT: 28: call fwrite: fail errno ENOSPC: 1/0 1/0 4/0 0/28 0/0 0/0 size 2, error 1, open 0
// CHECK-NEXT: 28: call fwrite: fail errno EIO: 1/0 1/0 4/0 0/5 0/0 0/0 size 2, error 1, open 0
// CHECK-NEXT: 27: call write: short length half: 1/0 1/0 2/0 4/0 0/0 0/0 size 2, error 0, open 0
// CHECK-NEXT: 28: call fwrite: short length half: 1/0 1/0 4/0 2/5 0/0 0/0 size 2, error 1, open 0
// CHECK-NOT: {{.+}}
