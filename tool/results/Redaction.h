// Removes the values of environment variables from text that is to be stored. A
// faulty program can print any of its memory, which includes its environment.
#pragma once

#include "support/Environment.h"

#include <string_view>
#include <unordered_map>

namespace fire {

class Redactor {
public:
  explicit Redactor(EnvironmentMap Environment);
  Redactor(const Redactor &) = delete;

  /// Replaces each value, or a long part of one, by "[$NAME]".
  std::string redactText(std::string_view Text) const;

private:
  EnvironmentMap Variables;
  /// Each substring of MinLength bytes of a value, with its variable and
  /// offset.
  std::unordered_multimap<std::string_view,
                          std::pair<const EnvironmentMap::value_type *, size_t>>
      Windows;
};

/// Redacts the environment of this process.
std::string redactSecrets(std::string_view Text);

} // namespace fire
