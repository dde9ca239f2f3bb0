#include "support/Hash.h"

#include <xxhash.h>

namespace fire {

uint64_t computeStableHash(std::string_view Bytes) {
  return XXH3_64bits(Bytes.data(), Bytes.size());
}

} // namespace fire
