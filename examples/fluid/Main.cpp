// Simulates a dam break, and prints the maximum speed and a position checksum.
#include "Fluid.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

int main(int Argc, char **Argv) {
  int Count = Argc > 1 ? std::atoi(Argv[1]) : 4000;
  int Steps = Argc > 2 ? std::atoi(Argv[2]) : 40;
  if (Count < 1 || Steps < 1) {
    std::fputs("usage: fluid [PARTICLES] [STEPS]\n", stderr);
    return 2;
  }

  Fluid Water(120 * Fluid::Reach, 16 * Fluid::Reach, Count);
  int MaxSpeed = 0;
  while (Steps > 0) {
    Water.step();
    MaxSpeed = std::max(MaxSpeed, Water.topSpeed());
    --Steps;
  }
  std::printf("top speed %d, checksum %08x\n", MaxSpeed, Water.checksum());
}
