// A YAML document as plain values with their file and line, so that every error
// message has a location.
#pragma once

#include "support/Error.h"
#include "support/Files.h"

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace fire {

struct Yaml {
  enum class Kind { Null, Scalar, List, Map };

  /// Parses \p File, enforcing the limits on size, nesting and aliases.
  static Yaml loadFile(const fs::path &File);

  /// Throws \p Message, prefixed by this value's file and line.
  [[noreturn]] void rejectValue(const std::string &Message) const;

  /// Throws unless this is a map with only \p AllowedKeys, ignoring case.
  void expectKeys(const std::vector<std::string> &AllowedKeys) const;
  /// Returns the map's value for the key \p Name, ignoring case; null if
  /// absent.
  const Yaml *findEntry(std::string_view Name) const;
  const Yaml &requireEntry(std::string_view Name) const;

  // Each getter throws if the value has another type.
  const std::string &getString() const;
  int64_t getInteger() const;
  int64_t getIntegerInRange(int64_t Min, int64_t Max) const;
  double getNumber() const;
  bool getBoolean() const;
  std::chrono::nanoseconds getDuration() const;
  uint64_t getByteSize() const;
  /// Returns the value in lower case. Throws unless it is one of \p Choices.
  std::string getChoice(const std::vector<std::string> &Choices) const;
  /// The elements of a list. A single value is treated as a list of one.
  std::vector<Yaml> getList() const;
  std::vector<std::string> getStringList() const;
  /// The values of a map in the file's order, each with its Key.
  const std::vector<Yaml> &getEntries() const;

  /// Calls \p Read, and prefixes any Error with this value's file and line.
  template <class Reader> auto runWithLocation(Reader Read) const {
    try {
      return Read();
    } catch (const Error &Exception) {
      rejectValue(Exception.what());
    }
  }

  Kind NodeKind = Kind::Null;
  std::string Location; ///< "file:line"
  std::string Key;      ///< Set on the values of a map.
  std::string Scalar;
  std::vector<Yaml> Children;
};

} // namespace fire
