// A failed fflush or fclose discards the buffered data, and fwrite can write less than one item.
// RUN: project %t %s && cd %t && printf 'build: cc stdio.c -o tool\nworkloads: {write: {run: ./tool, outputs: [output.txt]}}\n' > fire.yaml
// RUN: echo 'faults: [{call: [fflush, fclose], errno: ENOSPC}, {call: fwrite, model: short}]' >> fire.yaml
// RUN: fire run && outcomes | grep -c wrong-output | grep -x 3
#include <stdio.h>

int main(void) {
  FILE *output = fopen("output.txt", "w");
  fwrite("first\n", 6, 1, output);
  fflush(output);
  fputs("second\n", output);
  fclose(output);
}
