// Sorts batches of seeded random numbers and prints a checksum of each.
#include "Sorter.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <random>
#include <string>

int main(int Argc, char **Argv) {
  std::string Method = Argc > 1 ? Argv[1] : "merge";
  long Count = Argc > 2 ? std::atol(Argv[2]) : 100000;
  long Batches = Argc > 3 ? std::atol(Argv[3]) : 8;
  if ((Method != "merge" && Method != "quick") || Count < 1 || Batches < 1) {
    std::fputs("usage: sorter [merge|quick] [COUNT] [BATCHES]\n", stderr);
    return 2;
  }

  Sorter Batch(Method == "merge" ? Algorithm::Merge : Algorithm::Quick, 4);
  std::mt19937 Random(1);
  std::vector<uint32_t> Values(Count);
  for (long I = 1; I <= Batches; ++I) {
    std::generate(Values.begin(), Values.end(), std::ref(Random));
    Batch.sort(Values);
    if (!std::is_sorted(Values.begin(), Values.end())) {
      std::fprintf(stderr, "batch %ld is out of order\n", I);
      return 1;
    }
    uint32_t Checksum = 0;
    for (uint32_t Value : Values)
      Checksum = Checksum * 31 + Value;
    std::printf("batch %ld: %08x\n", I, Checksum);
  }
}
