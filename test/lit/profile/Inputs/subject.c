// Uses known amounts of resources. Its arguments are pairs of a verb and a
// number, done in order.
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static void *idle(void *Unused) {
  pause();
  return Unused;
}

static long cpuMicroseconds(void) {
  struct timespec Now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &Now);
  return Now.tv_sec * 1000000 + Now.tv_nsec / 1000;
}

int main(int Argc, char **Argv) {
  static char Block[1000];
  for (int I = 1; I + 1 < Argc; I += 2) {
    long Count = atol(Argv[I + 1]);
    pthread_t Thread;
    if (!strcmp(Argv[I], "burn-ms"))
      for (long End = cpuMicroseconds() + Count * 1000; cpuMicroseconds() < End;)
        ;
    else if (!strcmp(Argv[I], "sleep-ms"))
      usleep(Count * 1000);
    else if (!strcmp(Argv[I], "hold-mib"))
      mmap(0, Count << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_POPULATE, -1, 0);
    else if (!strcmp(Argv[I], "write-kb"))
      while (Count-- && write(1, Block, sizeof Block) > 0)
        ;
    else if (!strcmp(Argv[I], "open"))
      while (Count--)
        open("/dev/null", O_RDONLY);
    else if (!strcmp(Argv[I], "threads"))
      while (Count--)
        pthread_create(&Thread, 0, idle, 0);
    else
      return 2;
  }
}
