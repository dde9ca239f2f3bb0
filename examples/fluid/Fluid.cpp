#include "Fluid.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

static constexpr int Gravity = 2;
static constexpr int Spacing = Fluid::Reach / 3;

Fluid::Fluid(int Width, int Height, int Count) : Width(Width), Height(Height) {
  int PerColumn = Height / Spacing;
  for (int I = 0; I < Count; ++I)
    Particles.push_back({I / PerColumn * Spacing % Width,
                         I % PerColumn * Spacing + I * 37 % 101});
  resizeGrid(Width / Reach, Height / Reach);
}

void Fluid::resizeGrid(int ColumnCount, int RowCount) {
  // With cells narrower than Reach, findNeighbours would miss particles.
  Columns = std::clamp(ColumnCount, 1, std::max(1, Width / Reach));
  Rows = std::clamp(RowCount, 1, std::max(1, Height / Reach));
  Cells.resize(Columns * Rows);
}

int Fluid::column(const Particle &Point) const {
  return int64_t(Point.X) * Columns / Width;
}

int Fluid::row(const Particle &Point) const {
  return int64_t(Point.Y) * Rows / Height;
}

void Fluid::fillGrid() {
  for (std::vector<int> &Cell : Cells)
    Cell.clear();
  for (size_t I = 0; I < Particles.size(); ++I)
    Cells[row(Particles[I]) * Columns + column(Particles[I])].push_back(I);
}

int Fluid::findNeighbours(const Particle &Centre, int *Indices) const {
  int Count = 0;
  int Column = column(Centre), Row = row(Centre);
  for (int R = std::max(Row - 1, 0); R < std::min(Row + 2, Rows); ++R)
    for (int C = std::max(Column - 1, 0); C < std::min(Column + 2, Columns);
         ++C)
      for (int I : Cells[R * Columns + C])
        if (std::abs(Particles[I].X - Centre.X) < Reach &&
            std::abs(Particles[I].Y - Centre.Y) < Reach)
          Indices[Count++] = I;
  return Count;
}

void Fluid::accelerate(Particle &Centre, int *Neighbours) const {
  int Count = findNeighbours(Centre, Neighbours);
  int PushX = 0, PushY = -Gravity;
  for (int I = 0; I < Count; ++I) {
    double X = Centre.X - Particles[Neighbours[I]].X;
    double Y = Centre.Y - Particles[Neighbours[I]].Y;
    double Distance = std::sqrt(X * X + Y * Y);
    if (Distance == 0 || Distance >= Reach)
      continue;
    double Overlap = 1 - Distance / Reach;
    double Push = 60 * Overlap * Overlap / Distance;
    PushX += static_cast<int>(X * Push);
    PushY += static_cast<int>(Y * Push);
  }
  Centre.SpeedX += PushX;
  Centre.SpeedY += PushY;
}

static void bounce(int &Position, int &Speed, int Limit) {
  Position += Speed;
  if (Position < 0 || Position >= Limit) {
    Position = std::clamp(Position, 0, Limit - 1);
    Speed = -Speed / 2;
  }
}

void Fluid::move(Particle &Point) const {
  bounce(Point.X, Point.SpeedX, Width);
  bounce(Point.Y, Point.SpeedY, Height);
}

void Fluid::step() {
  fillGrid();
  int Count = Particles.size();
#pragma omp parallel
  {
    // Sized for the worst case, in which all particles are neighbours.
    int *Neighbours = new int[Count];
#pragma omp for schedule(dynamic, 256)
    for (int I = 0; I < Count; ++I) {
      accelerate(Particles[I], Neighbours);
    }
    delete[] Neighbours;
  }
  for (Particle &Point : Particles)
    move(Point);
}

int Fluid::topSpeed() const {
  std::vector<double> Speeds;
  Speeds.reserve(Particles.size());
  for (const Particle &Point : Particles)
    Speeds.push_back(std::hypot(Point.SpeedX, Point.SpeedY));
  return *std::max_element(Speeds.begin(), Speeds.end());
}

uint32_t Fluid::checksum() const {
  uint32_t Sum = 0;
  for (const Particle &Point : Particles)
    Sum = (Sum * 31 + Point.X) * 31 + Point.Y;
  return Sum;
}
