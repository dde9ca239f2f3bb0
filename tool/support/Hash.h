// The hash behind ids and cache keys.
#pragma once

#include <cstdint>
#include <string_view>

namespace fire {

/// The result is the same on every machine and in every version.
uint64_t computeStableHash(std::string_view Bytes);

} // namespace fire
