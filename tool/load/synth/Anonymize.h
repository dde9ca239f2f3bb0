// Replaces the keys, values and clients of a trace, so that it can be shared.
#pragma once

#include "load/trace/Trace.h"

#include <map>

namespace fire::load {

/// Pseudonyms are sequential, not hashed, to prevent dictionary attacks.
class Pseudonyms {
public:
  /// Maps \p Text injectively to a pseudonym, which is numeric if \p Text is.
  /// It has the same length as \p Text until that length's pseudonyms are
  /// exhausted.
  std::string_view getPseudonym(std::string_view Text);
  /// Returns a small integer that is unique to \p Text.
  uint32_t getId(std::string_view Text);

private:
  StringInterner Originals;
  std::vector<std::string> Replacements;
  std::map<std::pair<bool, size_t>, uint64_t> CountByFormat;
};

Trace anonymizeTrace(const Trace &Source);

} // namespace fire::load
