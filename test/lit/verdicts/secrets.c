// What a mutant prints of the environment is not stored.
// RUN: project %t %s && cd %t && chmod 600 secrets.c && export SAMPLE_TOKEN=$(seq -s- 10)
// RUN: fire run --models relational --build 'cc secrets.c -o unit' --tests ./unit
// RUN: fire show $(outcomes --caught | sed -n '1s/ .*//p') | grep -F '[$SAMPLE_TOKEN]'
// RUN: not grep -l $SAMPLE_TOKEN .fire/results.db*
// RUN: stat -c %%a .fire/results.db | grep -x 600
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  (void)argv;
  if (argc >= 1)
    return 0;
  puts(getenv("SAMPLE_TOKEN"));
  return 1;
}
