#include "../../src/limits_api.h"
#include "../sample.h"
#include <external.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  const char *level = getenv("BUILD_LEVEL");
  FILE *data = fopen("tests/value.txt", "r");
  int value = 0;
  if (argc > 1)
    return !check_mode(atoi(argv[1]));
  return !data || fscanf(data, "%d", &value) != 1 || !check_data(value) || !check_source(10) ||
         !check_header(HEADER_VALUE) || !check_external(EXTERNAL_VALUE) || !check_build_variable(BUILD_VALUE) ||
         !check_test_variable(level ? 10 : 50) || !check_compiler(__GNUC__ > 12 ? 50 : 10);
}
