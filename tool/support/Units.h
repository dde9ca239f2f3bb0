// Parses quantities with units, such as "250ms" and "64 MB". On invalid input,
// each function throws an error that states the text and the valid units.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace fire {

std::chrono::nanoseconds parseDuration(std::string_view Text);

/// Returns bytes; kB, MB and GB are powers of 1024.
uint64_t parseSize(std::string_view Text);

/// Returns 0.02 for "2%".
double parsePercent(std::string_view Text);

struct Shard {
  unsigned Number = 1, Count = 1;
};

/// Parses "K/N", where K is 1-based. Returns 1/1 for empty \p Text.
Shard parseShard(std::string_view Text);

} // namespace fire
