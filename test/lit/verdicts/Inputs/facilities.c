#include <assert.h>
#include <fcntl.h>
#include <mqueue.h>
#include <pty.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int is_adult(int age);

// Each object is created exclusively and never removed.
int main(void) {
  is_adult(18);
  char file_name[] = "/tmp/sampleXXXXXX", directory_name[] = "/tmp/sampleXXXXXX";
  int primary, secondary;
  assert(tmpfile());
  assert(mkstemp(file_name) >= 0 && fopen(file_name, "r"));
  assert(mkdtemp(directory_name) && rmdir(directory_name) == 0);
  assert(open("/tmp/fire-facilities", O_CREAT | O_EXCL | O_WRONLY, 0600) >= 0);
  assert(shm_open("/fire-facilities-memory", O_CREAT | O_EXCL | O_RDWR, 0600) >= 0);
  assert(sem_post(sem_open("/fire-facilities", O_CREAT | O_EXCL, 0600, 0)) == 0);
  assert(sem_trywait(sem_open("/fire-facilities", 0)) == 0);
  // Landlock can allow only a filesystem that is mounted.
  if (access("/dev/mqueue", F_OK) == 0)
    assert(mq_open("/fire-facilities", O_CREAT | O_EXCL | O_RDWR, 0600, NULL) >= 0);
  assert(openpty(&primary, &secondary, NULL, NULL, NULL) == 0);
}
