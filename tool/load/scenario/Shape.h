// Load as a function of time: a base level plus piecewise-linear and sinusoidal
// components. Times are in seconds.
#pragma once

#include "load/results/Transient.h"
#include "support/Files.h"

#include <vector>

namespace fire {
struct Yaml;
} // namespace fire

namespace fire::load {

class Shape {
public:
  struct Point {
    double Time, Level;
  };

  struct Component {
    double computeLevel(double Time) const;

    /// Interpolated linearly; two points with equal times form a step. The
    /// component is 0 before the first point, and constant after the last.
    std::vector<Point> Points;
    /// If not 0, Points gives the amplitude of a sine that starts at the first
    /// point.
    double Period = 0;
    std::string Location;
  };

  Shape() = default;
  Shape(double BaseLevel, double Duration, std::vector<Component> Components);

  double computeLevel(double Time) const;
  /// Returns the next time at which the level or its slope may be
  /// discontinuous; at most Duration.
  double getNextBreakpoint(double Time) const;
  /// Whether the level is constant from \p Time to the next breakpoint.
  bool isConstantAt(double Time) const;

  /// Returns a piecewise-linear approximation of the level.
  std::vector<Point> computePolyline() const;
  /// Returns the transitions between constant levels.
  std::vector<LoadChange> findChanges() const;

  double BaseLevel = 0, Duration = 0;
  std::vector<Component> Components;

private:
  std::vector<double> Breakpoints;
};

/// Computes the times at which the integral of a shape reaches given values.
class Pacer {
public:
  explicit Pacer(const Shape &Load) : Load(Load) {}
  /// Returns the time at which the integral reaches \p TargetArea, or infinity
  /// if the shape ends first. \p TargetArea must not decrease between calls.
  double advanceToArea(double TargetArea);

private:
  const Shape &Load;
  /// The current segment of constant level, and the integral up to its start.
  double SegmentStart = 0, SegmentEnd = 0, Level = 0, Area = 0;
};

/// Reads the list under `shape:`, which may be null. Rejects a load below 0 or
/// above \p MaxLevel. File paths are relative to \p BaseDirectory.
Shape readShape(const Yaml *List, double BaseLevel, double Duration,
                double MaxLevel, const fs::path &BaseDirectory);

} // namespace fire::load
