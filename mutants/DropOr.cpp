#include "rewrite/mutation/Matchers.h"

using namespace clang;

namespace fire {

FIRE_MUTANT("drop-or", "field, MLOC",
            "Removes one operand of `||` from a condition.") {
  removeClauses(M, N, BO_LOr);
}

} // namespace fire
