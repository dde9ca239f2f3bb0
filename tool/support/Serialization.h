// Serialises and deserialises values. The format is specific to the build of
// the program that wrote it.
//
// A trivially copyable struct is copied with its padding, so its bytes must not
// be hashed. Any other struct must be an aggregate.
#pragma once

#include "support/Hash.h"

#include <boost/pfr/core.hpp>

#include <filesystem>
#include <optional>
#include <ranges>
#include <string>
#include <tuple>

namespace fire {

template <class T> auto tieFields(T &Value) {
  if constexpr (std::is_aggregate_v<T>)
    return boost::pfr::structure_tie(Value);
  else
    return std::tie(Value.first, Value.second);
}

template <class T>
concept HasFields =
    std::is_aggregate_v<T> || requires(T &Value) { Value.second; };
template <class T>
concept BitwiseSerializable = std::is_trivially_copyable_v<T> &&
                              !requires(T &Value) { Value.has_value(); };
template <class T>
concept BitwiseSerializableArray =
    std::ranges::contiguous_range<T> &&
    BitwiseSerializable<std::ranges::range_value_t<T>>;

template <class T> void serializeInto(std::string &Bytes, const T &Value) {
  if constexpr (BitwiseSerializable<T>) {
    Bytes.append(reinterpret_cast<const char *>(&Value), sizeof Value);
  } else if constexpr (HasFields<T>) {
    std::apply(
        [&](const auto &...Field) { (serializeInto(Bytes, Field), ...); },
        tieFields(Value));
  } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
    serializeInto(Bytes, Value.native());
  } else if constexpr (requires { Value.has_value(); }) {
    serializeInto(Bytes, Value.has_value());
    if (Value)
      serializeInto(Bytes, *Value);
  } else {
    serializeInto(Bytes, Value.size());
    if constexpr (BitwiseSerializableArray<T>)
      Bytes.append(reinterpret_cast<const char *>(Value.data()),
                   Value.size() * sizeof *Value.data());
    else
      for (const auto &Element : Value)
        serializeInto(Bytes, Element);
  }
}

/// Reads \p Value from the front of \p Bytes, and removes the bytes read.
/// \p Bytes must contain a complete value.
template <class T> void deserializeFrom(std::string_view &Bytes, T &Value) {
  auto ReadBytes = [&](void *Destination, size_t Size) {
    Bytes.remove_prefix(Bytes.copy(static_cast<char *>(Destination), Size));
  };
  if constexpr (BitwiseSerializable<T>) {
    ReadBytes(&Value, sizeof Value);
  } else if constexpr (HasFields<T>) {
    std::apply([&](auto &...Field) { (deserializeFrom(Bytes, Field), ...); },
               tieFields(Value));
  } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
    std::string Text;
    deserializeFrom(Bytes, Text);
    Value = std::move(Text);
  } else if constexpr (requires { Value.has_value(); }) {
    bool HasValue = false;
    deserializeFrom(Bytes, HasValue);
    if (HasValue)
      deserializeFrom(Bytes, Value.emplace());
  } else {
    size_t Size = 0;
    deserializeFrom(Bytes, Size);
    if constexpr (requires { typename T::mapped_type; }) {
      for (typename T::key_type Key; Size > 0; --Size) {
        deserializeFrom(Bytes, Key);
        deserializeFrom(Bytes, Value[Key]);
      }
    } else if constexpr (Value.resize(Size); BitwiseSerializableArray<T>) {
      ReadBytes(Value.data(), Size * sizeof *Value.data());
    } else {
      for (auto &Element : Value)
        deserializeFrom(Bytes, Element);
    }
  }
}

template <class T> std::string serializeValue(const T &Value) {
  std::string Bytes;
  serializeInto(Bytes, Value);
  return Bytes;
}

template <class T> T deserializeValue(std::string_view Bytes) {
  T Value{};
  deserializeFrom(Bytes, Value);
  return Value;
}

/// Serialises \p Value for a cache file, prefixed by a checksum that covers
/// \p Version.
template <class T>
std::string serializeWithChecksum(const T &Value, std::string_view Version) {
  std::string Bytes = serializeValue(Value);
  return serializeValue(computeStableHash(Bytes) ^ computeStableHash(Version)) +
         Bytes;
}

/// Returns an empty value if \p Bytes are corrupt or have another \p Version.
template <class T>
T deserializeWithChecksum(std::string_view Bytes, std::string_view Version) {
  std::string_view Payload =
      Bytes.substr(std::min(Bytes.size(), sizeof(uint64_t)));
  return Bytes.starts_with(serializeValue(computeStableHash(Payload) ^
                                          computeStableHash(Version)))
             ? deserializeValue<T>(Payload)
             : T();
}

} // namespace fire
