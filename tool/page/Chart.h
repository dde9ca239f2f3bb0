// Describes charts and trees as plain values.
#pragma once

#include <string>
#include <vector>

namespace fire::page {

struct Series {
  /// Series with the same name share a colour and a legend entry, so that the
  /// runs of one version appear as one group.
  std::string Name;
  /// Bar charts ignore X. A NaN in Y leaves a gap.
  std::vector<double> X, Y;
  /// A band around the line; empty, or as long as Y.
  std::vector<double> Low, High;
  /// Holds each value until the next X.
  bool IsStepped = false;
};

struct Axis {
  std::string Label;
  bool IsLogarithmic = false;
};

/// A shaded range of X, such as the window of a fault.
struct Span {
  double Start = 0, End = 0;
  std::string Label;
};

struct Chart {
  enum class Kind { Lines, Points, Bars };

  std::string Title;
  Kind Type = Kind::Lines;
  Axis X, Y;
  std::vector<Series> DataSeries;
  /// For bar charts: the label of each value of a series.
  std::vector<std::string> Categories;
  std::vector<Span> Spans;
};

/// A tree whose first nodes are its leaves, and whose last is its root.
struct Tree {
  struct Leaf {
    std::string Label;
    std::string SeriesName; ///< Selects the leaf's colour and marker.
  };

  std::string Title;
  std::vector<Leaf> Leaves;
  /// (child, parent) pairs. An edge follows all edges in its child's subtree.
  std::vector<std::pair<size_t, size_t>> Edges;
};

/// Returns the input of `fire.drawChart` in page.js. Long series are
/// downsampled, preserving their extrema.
std::string toJson(const Chart &Plot);
std::string toJson(const Tree &Plot);

} // namespace fire::page
