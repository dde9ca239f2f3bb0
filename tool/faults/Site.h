// The site list, fire-sites.json: fire-rewrite's output for the other tools.
#pragma once

#include "support/Files.h"

#include <cstdint>
#include <string>
#include <vector>

namespace fire {

enum class SiteKind { Argument, Return, Attribute, Call, Code };

/// "argument", "return" and so on.
const char *getKindName(SiteKind Kind);

/// An id is 48 bits, written as 12 hexadecimal digits.
std::string makeId(std::string_view Identity);
uint64_t parseId(std::string_view Id);

/// Replaces the bytes [Begin, End) of a file.
struct Edit {
  unsigned Begin = 0, End = 0;
  std::string Text;
  auto operator<=>(const Edit &) const = default;
};

struct ValueType {
  std::string Name;
  unsigned Kinds = 0; ///< A set of FireKind; a template may have several.
  unsigned Width = 0; ///< In bits; the minimum, if it varies.
  /// For an enum, its minimum and maximum enumerator.
  std::vector<int64_t> Bounds;
};

/// Merges \p InstanceType, from one template instantiation, into \p Type.
void mergeValueType(ValueType &Type, const ValueType &InstanceType);

/// Properties of a site that some models and triggers require.
enum SiteTrait : unsigned {
  HasObject = 1,  ///< In a method, or a member that has an address.
  CanThrow = 2,   ///< C++ with exceptions, wherever it is compiled.
  CanShorten = 4, ///< A call with a count argument.
  IsOptIn = 8,    ///< Instrumented only when a fault names it.
  /// The compiler, or a program that the build runs, may execute it.
  RunsBeforeTests = 16,
};

struct Site {
  std::string Id;
  SiteKind Kind = SiteKind::Code;
  std::string File; ///< Relative to the root.
  unsigned Line = 0, Column = 0, EndLine = 0, EndColumn = 0;
  std::string Function;  ///< Qualified. For an attribute, the member.
  std::string Signature; ///< Such as "(int, char *) const".
  std::string Name;      ///< The parameter, member or library function.
  ValueType Type;
  unsigned Traits = 0;   ///< A set of SiteTrait.
  bool IsMarked = false; ///< By a "fire: inject" comment.

  // The remaining fields apply to code sites.
  std::string Model;
  std::string OriginalText, MutatedText; ///< The change, each on one line.
  std::vector<Edit> Edits;  ///< The edits that turn File into the variant.
  std::string Patch;        ///< For a patch, its diff instead of Edits.
  bool IsSwitchable = true; ///< If not, only its variant can be run.
  std::string NoiseReason;  ///< If set, why campaigns exclude it by default.
};

struct SkippedRegion {
  std::string File;
  unsigned Line = 0, Column = 0;
  std::string
      ModelOrKind; ///< The model or kind of site; empty for a whole region.
  std::string Reason;
  bool IsUnparsed = false; ///< FIRE failed to analyse the code.
  auto operator<=>(const SkippedRegion &) const = default;
};

/// Selected code that has neither sites nor a reason to have none.
struct UnanalyzedFile {
  std::string File, Reason;
  auto operator<=>(const UnanalyzedFile &) const = default;
};

/// What one filter left out of a campaign.
struct FilterCount {
  std::string Filter;
  uint64_t Count = 0;
  std::string Unit; ///< "mutant", "fault", "experiment" or "file".
  bool operator==(const FilterCount &) const = default;
};

struct SiteList {
  std::vector<Site> Sites;
  std::vector<SkippedRegion> SkippedRegions;
  std::vector<FilterCount> Filters;
};

inline constexpr const char *SiteListName = "fire-sites.json";

SiteList readSiteList(const fs::path &File);

/// A fault as the site list shows it, for users of FIRE_FAULT.
struct FaultEntry {
  std::string Id, SiteId, Model, Description;
};

std::string formatSiteList(const SiteList &List,
                           const std::vector<FaultEntry> &Faults = {});

} // namespace fire
