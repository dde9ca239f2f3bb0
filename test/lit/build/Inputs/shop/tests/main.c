#include "shop.h"
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>
int tax(int);
int main(int argc, char **argv) {
  int (*tip)(int), status;
  *(void **)&tip = dlsym(dlopen(argv[argc - 1], RTLD_NOW), "tip");
  if (fork() == 0)
    _exit(discount(10) != 7);
  wait(&status);
  return status || total(7, 3) != 26 || change(9, 4) != 5 || tip(7) != 9 ||
         tax(30) != 3;
}
