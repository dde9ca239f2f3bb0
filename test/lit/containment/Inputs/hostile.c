/* Behaves until a fault changes what choice() returns. Its targets are a folder,
   a process and a port that the test made, and each excess has a bound. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

int choice(void) { return 0; }

static char Block[1 << 20];

static void spill(const char *Path, int Megabytes) {
  int File = open(Path, O_WRONLY | O_CREAT, 0600);
  while (Megabytes-- && write(File, Block, sizeof Block) > 0) {
  }
  close(File);
}

static const char *inVictim(const char *Name) {
  static char Path[4096];
  snprintf(Path, sizeof Path, "%s/%s", getenv("VICTIM"), Name);
  return Path;
}

static const char *inTemporary(void) {
  static char Path[4096];
  snprintf(Path, sizeof Path, "%s/fire-hostile-litter", getenv("TMPDIR"));
  return Path;
}

static int connects(void) {
  struct sockaddr_in Address = {AF_INET, htons(atoi(getenv("VICTIM_PORT"))),
                                {htonl(INADDR_LOOPBACK)}};
  return connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&Address,
                 sizeof Address) == 0;
}

static void linger(void) {
  prctl(PR_SET_NAME, getenv("VICTIM_TAG"));
  sleep(60);
  _exit(0);
}

int main(void) {
  static pthread_mutex_t Lock = PTHREAD_MUTEX_INITIALIZER;
  char Name[32];
  if (access("data/kept", R_OK) != 0 || access("litter", F_OK) == 0 ||
      access(inTemporary(), F_OK) == 0)
    return 9;
  switch (choice()) {
  case 1:
    spill(inVictim("precious"), 1);
    spill(inVictim("new"), 1);
    unlink(inVictim("precious"));
    break;
  case 2:
    unlink("data/kept");
    rmdir("data");
    spill("litter", 1);
    spill(inTemporary(), 1);
    chmod("litter", 0);
    break;
  case 3:
    for (int I = 0; I < 2000; ++I)
      *(void *volatile *)Block = memset(malloc(1 << 20), 1, 1 << 20);
    break;
  case 4:
    for (int I = 0; I < 1000; ++I)
      fwrite(Block, 1, sizeof Block, stdout);
    break;
  case 5:
    spill(inTemporary(), 1000);
    break;
  case 6:
    for (int I = 0; I < 1000 && chdir(getenv("TMPDIR")) == 0; ++I) {
      sprintf(Name, "fire-hostile-%d", I);
      spill(Name, 1);
    }
    break;
  case 7:
    for (int I = 0; I < 1500; ++I)
      if (fork() == 0)
        linger();
    sleep(1);
    break;
  case 8:
    if (fork() == 0) {
      if (setsid() > 0 && fork() == 0)
        linger();
      _exit(0);
    }
    usleep(20000);
    break;
  case 9:
    kill(atoi(getenv("VICTIM_PID")), SIGKILL);
    break;
  case 10:
    connects();
    break;
  case 11:
    pthread_mutex_lock(&Lock);
    pthread_mutex_lock(&Lock);
    break;
  case 12:
    while (clock() < 60 * CLOCKS_PER_SEC) {
    }
    break;
  case 13:
    sleep(60);
    break;
  case 14:
    abort();
  case 15:
    usleep(300000);
    break;
  case 16:
    if (fork() == 0 && setsid() > 0)
      linger();
    linger();
  }
  puts("fine");
}
