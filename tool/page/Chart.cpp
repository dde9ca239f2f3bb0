#include "page/Chart.h"

#include "support/Text.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <numeric>

namespace fire::page {

using nlohmann::json;

static std::string serializeJson(const json &Spec) {
  return Spec.dump(-1, ' ', true, json::error_handler_t::replace);
}

/// Returns the indices of the points to draw. A long series is downsampled to
/// the minimum and maximum of each bucket.
static std::vector<size_t> selectPointIndices(const Series &Line,
                                              bool ShouldDownsample) {
  constexpr size_t BucketCount = 1000;
  size_t Count = Line.Y.size();
  std::vector<size_t> Indices;
  if (!ShouldDownsample || Count <= 2 * BucketCount) {
    Indices.resize(Count);
    std::iota(Indices.begin(), Indices.end(), 0);
    return Indices;
  }
  Indices.push_back(0);
  for (size_t Bucket = 0; Bucket < BucketCount; ++Bucket) {
    size_t MinIndex = Bucket * Count / BucketCount, MaxIndex = MinIndex;
    for (size_t I = MinIndex; I < (Bucket + 1) * Count / BucketCount; ++I) {
      if (Line.Y[I] < Line.Y[MinIndex] || std::isnan(Line.Y[MinIndex]))
        MinIndex = I;
      if (Line.Y[I] > Line.Y[MaxIndex] || std::isnan(Line.Y[MaxIndex]))
        MaxIndex = I;
    }
    Indices.push_back(std::min(MinIndex, MaxIndex));
    Indices.push_back(std::max(MinIndex, MaxIndex));
  }
  Indices.push_back(Count - 1);
  Indices.erase(std::unique(Indices.begin(), Indices.end()), Indices.end());
  return Indices;
}

static json selectValues(const std::vector<double> &Values,
                         const std::vector<size_t> &Indices) {
  json Result = json::array();
  if (!Values.empty())
    for (size_t I : Indices)
      Result.push_back(Values.at(I));
  return Result;
}

std::string toJson(const Chart &Plot) {
  const char *KindNames[] = {"lines", "points", "bars"};
  json Spec = {{"title", escapeUnprintable(Plot.Title)},
               {"kind", KindNames[static_cast<int>(Plot.Type)]},
               {"x", {{"label", Plot.X.Label}, {"log", Plot.X.IsLogarithmic}}},
               {"y", {{"label", Plot.Y.Label}, {"log", Plot.Y.IsLogarithmic}}},
               {"categories", Plot.Categories},
               {"series", json::array()},
               {"spans", json::array()}};
  for (const Series &Line : Plot.DataSeries) {
    auto Indices = selectPointIndices(Line, Plot.Type == Chart::Kind::Lines);
    Spec["series"].push_back({{"name", Line.Name},
                              {"x", selectValues(Line.X, Indices)},
                              {"y", selectValues(Line.Y, Indices)},
                              {"low", selectValues(Line.Low, Indices)},
                              {"high", selectValues(Line.High, Indices)},
                              {"stepped", Line.IsStepped}});
  }
  for (const Span &Region : Plot.Spans)
    Spec["spans"].push_back(
        {{"from", Region.Start}, {"to", Region.End}, {"label", Region.Label}});
  return serializeJson(Spec);
}

std::string toJson(const Tree &Plot) {
  json Spec = {{"title", escapeUnprintable(Plot.Title)},
               {"kind", "tree"},
               {"edges", Plot.Edges},
               {"leaves", json::array()}};
  for (const auto &[Label, Name] : Plot.Leaves)
    Spec["leaves"].push_back(
        {{"label", escapeUnprintable(Label)}, {"series", Name}});
  return serializeJson(Spec);
}

} // namespace fire::page
