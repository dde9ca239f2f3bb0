// Runtime support for switched mutants whose variants call the standard
// library.
#include "core/Model.h"
#include "core/Runtime.h"

#include <pthread.h>

void __fire_sleep(unsigned Microseconds) {
  fireSleep((uint64_t)Microseconds * 1000);
}

static pthread_mutex_t RedundantMutex = PTHREAD_MUTEX_INITIALIZER;

int __fire_lock(void) { return pthread_mutex_lock(&RedundantMutex) == 0; }

void __fire_unlock(int *IsHeld) {
  if (*IsHeld)
    pthread_mutex_unlock(&RedundantMutex);
}
