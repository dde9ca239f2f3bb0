// A two-dimensional fluid of particles that push each other apart and fall
// into a tank. Positions are integers, so the result is the same on any number
// of threads and in any order of neighbours.
#pragma once

#include <cstdint>
#include <vector>

struct Particle {
  int X, Y;
  int SpeedX = 0, SpeedY = 0;
};

class Fluid {
public:
  /// Stacks \p Count particles against the left wall, like water at a dam.
  Fluid(int Width, int Height, int Count);
  void step();
  int topSpeed() const;
  uint32_t checksum() const;

  /// The interaction radius of a particle.
  static constexpr int Reach = 4096;

private:
  void resizeGrid(int ColumnCount, int RowCount);
  void fillGrid();
  int findNeighbours(const Particle &Centre, int *Indices) const;
  void accelerate(Particle &Centre, int *Neighbours) const;
  void move(Particle &Point) const;
  int column(const Particle &Point) const;
  int row(const Particle &Point) const;

  int Width, Height;
  int Columns = 1, Rows = 1;
  std::vector<Particle> Particles;
  /// The particles in each cell. A coarser grid is slower but still correct.
  std::vector<std::vector<int>> Cells;
};
