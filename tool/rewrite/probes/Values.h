// Describes the types that value probes support, and generates the text that
// wraps a value.
#pragma once

#include "rewrite/ast/Placement.h"

namespace fire {

/// The result's Kinds is 0 if no probe supports \p Type.
ValueType describeType(const SyntaxTree &Unit, clang::QualType Type);

bool isScalar(const ValueType &Type);

/// Returns how a model accesses an object: "__owner", "__view" or "__opaque".
const char *getAccessorName(clang::QualType Type);

/// Sets the type of the site of \p Occurrence, and the traits derived from it.
void setType(const SyntaxTree &Unit, SiteOccurrence &Occurrence,
             ValueType Type);

/// Wraps \p Extent in the macros Name and Name_END of the probe header.
Probe wrapValue(Range Extent, unsigned Depth, const std::string &Name,
                const std::string &ExtraArguments = "");

/// Creates a probe that throws before \p Extent, for faults that require it.
Probe makeThrowProbe(Range Extent, unsigned Depth);

inline constexpr const char *ThrowExpression =
    "__FIRE_RAISE(" FIRE_SLOT "," FIRE_OBJECT ")";

/// Corrupts the lvalue \p Text in place.
std::string formatInPlaceUpdate(const std::string &Text);

} // namespace fire
