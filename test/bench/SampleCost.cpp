// usage: sample-cost PID
// Prints the microseconds of CPU that one sample of the process takes.
#include "monitor/Sampler.h"

#include <cstdio>
#include <cstdlib>
#include <ctime>

int main(int Argc, char **Argv) {
  using fire::monitor::Sampler;
  if (Argc != 2)
    return 2;
  constexpr int SampleCount = 100000;
  Sampler Tree(std::atoi(Argv[1]), Sampler::RootKind::Measured);
  std::clock_t Start = std::clock();
  for (int I = 0; I < SampleCount; ++I)
    Tree.takeSample();
  std::printf("%f\n",
              1e6 * (std::clock() - Start) / CLOCKS_PER_SEC / SampleCount);
}
