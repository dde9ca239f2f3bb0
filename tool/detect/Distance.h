// The normalised compression distance (NCD), the first step of DAMICORE.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace fire::detect {

enum class Compressor { Zlib, Ppmd };

size_t computeCompressedSize(Compressor Kind, std::string_view Text);

/// The pairwise distances of a growing list of texts. Row I holds the distances
/// from text I to the texts before it.
class DistanceMatrix {
public:
  explicit DistanceMatrix(Compressor Kind) : Kind(Kind) {}

  /// Compresses each new pair once, earlier text first, on all cores.
  void addTexts(std::span<const std::string> NewTexts);
  const std::vector<std::vector<double>> &getRows() const { return Rows; }

private:
  Compressor Kind;
  std::vector<std::string> Texts;
  std::vector<size_t> Sizes;
  std::vector<std::vector<double>> Rows;
};

} // namespace fire::detect
