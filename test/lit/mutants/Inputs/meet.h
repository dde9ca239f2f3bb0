#include <stdio.h>
#include <unistd.h>
static int inside, met;
// Waits a while for the other thread to be inside too.
static void meet(void) {
  __atomic_add_fetch(&inside, 1, __ATOMIC_SEQ_CST);
  for (int i = 0; i < 1000 && !__atomic_load_n(&met, __ATOMIC_SEQ_CST); ++i, usleep(1000))
    __atomic_or_fetch(&met, __atomic_load_n(&inside, __ATOMIC_SEQ_CST) == 2, __ATOMIC_SEQ_CST);
  __atomic_sub_fetch(&inside, 1, __ATOMIC_SEQ_CST);
}
static void report(void) {
  printf("%s ", met ? "overlap" : "in-turn");
  met = 0;
}
