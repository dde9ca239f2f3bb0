// A log in memory, as protocol-independent events in time order.
#pragma once

#include "load/core/Protocol.h"

#include <optional>

namespace fire::load {

struct Format;

/// Assigns consecutive ids from 0 to distinct strings, in insertion order.
class StringInterner {
public:
  StringInterner();
  StringInterner(StringInterner &&) noexcept;
  StringInterner &operator=(StringInterner &&) noexcept;
  ~StringInterner();

  uint32_t internString(std::string_view Name);
  std::string_view operator[](uint32_t Id) const { return Strings[Id]; }
  size_t size() const { return Strings.size(); }

private:
  struct Index;
  std::unique_ptr<Index> Lookup;
  std::vector<std::string_view> Strings;
};

/// A bump allocator with stable addresses, for many small strings with the same
/// lifetime.
class Arena {
public:
  char *allocate(size_t Size);

private:
  std::vector<std::unique_ptr<char[]>> Blocks;
  std::span<char> FreeSpace;
};

/// One unpacked event. Its views point into a line, a trace or DecodeBuffer.
struct Record {
  const Protocol *WireProtocol = nullptr;
  int64_t Time = 0; ///< Microseconds since 1970.
  uint32_t Database = 0;
  std::string_view Client;
  std::vector<std::string_view> Tokens;
  std::string DecodeBuffer;
};

/// One packed event.
struct Event {
  int64_t Time;
  const char *PackedTokens;
  uint32_t Client, Operation, Database, Traits;
};

class Trace {
public:
  void addRecord(const Record &Entry);
  void unpackEvent(const Event &PackedEvent, Record &Out) const;

  /// Returns the time from the first event to the last, in microseconds.
  int64_t getSpan() const { return Events.back().Time - Events.front().Time; }
  /// Returns the period for looping the trace: its span plus the median nonzero
  /// gap between events.
  int64_t getPeriod() const;

  const Protocol *WireProtocol = nullptr;
  /// The format of the file that the trace was read from.
  const Format *SourceFormat = nullptr;
  std::vector<Event> Events;
  StringInterner Clients;
  /// In upper case.
  StringInterner Operations;
  /// For a saved model, the length of its intervals in microseconds.
  std::optional<int64_t> Interval;
  /// Warnings from parsing the file.
  std::vector<std::string> Warnings;

private:
  Arena Storage;
  std::vector<unsigned> OperationTraits;
};

/// Returns the id of the key \p Name in \p Database, and adds it if it is new.
uint32_t internKey(StringInterner &Keys, uint32_t Database,
                   std::string_view Name);

} // namespace fire::load
