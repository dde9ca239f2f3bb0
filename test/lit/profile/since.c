// fire compare --since builds both versions, and names the function that
// changed.
// RUN: project %t %s && cd %t
// RUN: echo '{build: "$CC -O2 -o since *.c", workloads: {w: ./since}}' > fire.yaml
// RUN: git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm old
// RUN: export CC=cc rules='--max-runs 10 --false-alarms 0.0001%%'

// The leak is too small for a profile. The new file belongs to one version.
// RUN: sed -i 's/^#define LEAKS 0/#define LEAKS 1/' since.c
// RUN: echo 'void weigh(int); __attribute__((constructor)) void start(void) { for (int I = 0; I < 7; ++I) weigh(I); }' > new.c
// RUN: git status --porcelain > %t.before
// RUN: exits 1 fire compare --since HEAD $rules | FileCheck %s
// CHECK: w: anomaly after {{.*}} unreleased blocks 0 -> 500; looks like: leak
// CHECK-NEXT: work changed in handle: releases 500 -> 0
// CHECK-NEXT: also in weigh: calls 500 -> 507
// RUN: git status --porcelain | grep -v .fire | diff - %t.before

// RUN: git checkout -q since.c && rm new.c
// RUN: sed -i 's/^#define ROUNDS 1/#define ROUNDS 3/' since.c
// RUN: CC=clang exits 1 fire compare --since HEAD $rules --json | FileCheck --check-prefix=JSON %s
// JSON: "feature": "lock acquisitions"
// JSON-NEXT: "unit"
// JSON-NEXT: "before": 500
// JSON-NEXT: "after": 1500
// JSON: "function": "handle"
// JSON: "count": "calls made"

// RUN: git checkout -q since.c
// RUN: exits 4 fire compare --since HEAD --max-runs 2 > %t.same
// RUN: test "$(cat %t.same)" = 'w: undecided: 2 runs against 2 are too few'
// RUN: exits 2 fire compare --since nowhere 2>&1 | grep 'git failed'
// RUN: exits 2 fire compare --since HEAD --old true 2>&1 | grep 'cannot be combined with'
// RUN: exits 2 fire compare fire.yaml --old true --new true 2>&1 | grep 'apply only with --since'
// RUN: rm fire.yaml && exits 2 fire compare --since HEAD 2>&1 | grep 'no fire.yaml'
#include <pthread.h>
#include <stdlib.h>

#define LEAKS 0
#define ROUNDS 1

static pthread_mutex_t Lock = PTHREAD_MUTEX_INITIALIZER;
static void *volatile Block;
static volatile int Sum;

__attribute__((noinline)) void weigh(int Item) {
  pthread_mutex_lock(&Lock);
  Sum += Item;
  pthread_mutex_unlock(&Lock);
}

__attribute__((noinline)) static void handle(int Item) {
  Block = malloc(16);
  for (int I = 0; I < ROUNDS; ++I)
    weigh(Item);
  if (!LEAKS)
    free(Block);
}

int main(void) {
  for (int I = 0; I < 500; ++I)
    handle(I);
}
