/* Calls advance() from Argv[1] threads, CallCount times from each. */
#include <pthread.h>
#include <stdlib.h>

struct Counter {
  long Step;
};
long advance(const struct Counter *Count);

static long CallCount;

static void *runCalls(void *Unused) {
  struct Counter Count = {1};
  for (long CallIndex = 0; CallIndex < CallCount;)
    CallIndex += advance(&Count);
  return Unused;
}

int main(int Argc, char **Argv) {
  pthread_t Threads[2];
  int Count = atoi(Argv[1]);
  CallCount = atol(Argv[Argc - 1]);
  for (int I = 0; I < Count; ++I)
    pthread_create(&Threads[I], NULL, runCalls, NULL);
  for (int I = 0; I < Count; ++I)
    pthread_join(Threads[I], NULL);
}
