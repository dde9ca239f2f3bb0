// A program that prints GoogleTest's progress lines, as cmocka does, gets none of its options.
// RUN: rm -rf %t && mkdir -p %t/log && project %t/p %s && cd %t/p
// RUN: grep '^// YAML ' %s | cut -c9- > fire.yaml
// RUN: env LOG=%t/log fire run && outcomes | grep 'detected: second' && test ! -e %t/log/option

// YAML build: cc -o lookalike lookalike.c
// YAML tests: ./lookalike
// YAML writable: [../log]
// YAML faults: [{return: value, model: set, value: 2}]
#include <stdio.h>
#include <stdlib.h>

int value(void) { return 1; }

static void say(const char *Line) {
  puts(Line);
  fflush(stdout);
}

int main(int Argc, char **Argv) {
  char Path[4096];
  snprintf(Path, sizeof Path, "%s/option", getenv("LOG"));
  if (Argc > 1)
    fputs(Argv[1], fopen(Path, "w"));
  say("[==========] Running 2 test(s).");
  say("[ RUN      ] first");
  say("[       OK ] first");
  say("[ RUN      ] second");
  if (value() != 1)
    return 1;
  say("[       OK ] second");
}
