// Defines the plain values that the stages of fire-rewrite exchange:
//
//   command --Parse--> UnitAnalysis --Merge--> ProgramAnalysis
//           --Select--> SiteSelection --Render--> text
//
// Only the first stage uses Clang. A probe is correct on its own; a clone
// region is an optimisation that keeps probes off the dormant path, so a later
// stage may remove either independently.
#pragma once

#include "faults/Calls.h"
#include "faults/Site.h"

#include <algorithm>
#include <map>
#include <set>

namespace fire {

/// The bytes [Begin, End) of a file.
struct Range {
  unsigned Begin = 0, End = 0;
  bool contains(Range InnerRange) const {
    return Begin <= InnerRange.Begin && InnerRange.End <= End;
  }
  auto operator<=>(const Range &) const = default;
};

/// Features that the selected faults require of a site beyond its default
/// probe.
enum ProbeFeature : unsigned {
  FeatureObject = 1, ///< The identity or address of the object.
  FeatureBytes = 2,
  FeatureThrow = 4,
  FeatureShortCount = 8,
};

// Placeholders in a probe's text, which Render expands.
#define FIRE_SLOT "\x01"   ///< The file's table and the slot: "F,K".
#define FIRE_NUMBER "\x02" ///< The slot alone, for generated identifiers.
#define FIRE_OBJECT "\x03" ///< `this` if a fault requires it, otherwise none.
#define FIRE_HIT "\x04"    ///< The condition that activates a mutant.

/// The nesting order of a function's entry probes, which precede its node
/// probes.
enum ProbeDepth : unsigned { ShadowDepth = 1, EntryDepth = 2, NodeDepth = 3 };

/// Text to insert around a range.
struct Probe {
  Range Extent;
  std::string Prefix, Suffix;
  /// Orders probes with the same range; the lowest depth is outermost.
  unsigned Depth = 0;
  bool ReplacesText = false; ///< Whether the range's original text is removed.
  unsigned RequiredFeatures = 0, ExcludedFeatures = 0; ///< ProbeFeature masks.
};

/// Whether a probe applies to the instantiations of its template. Merging units
/// keeps the greatest value.
enum class Applicability {
  Unproven,       ///< No instantiation, and the probe is unsafe without one.
  Uninstantiated, ///< No instantiation.
  Inapplicable,   ///< The probe compiles, but applies to no instantiation.
  Applicable,
};

/// One occurrence of a site. A return or attribute site may have several.
struct SiteOccurrence {
  std::string Key; ///< Equal for all occurrences of one site, in any unit.
  Site SiteInfo;   ///< Its Id is not assigned yet.
  Range Extent;
  std::vector<Probe> Probes;
  /// For a mutant: a pure condition that is false when it changes no value.
  std::string ChangeCondition;
  Applicability TemplateApplicability = Applicability::Applicable;
};

/// Statements that are emitted twice: unchanged, and with their probes.
struct CloneRegion {
  Range Extent;
  /// The labels defined in the region: in every build, and conditionally.
  std::vector<std::string> Labels, BranchLabels;
  bool IsEntireBody = false; ///< Whether it spans its function's body.
  auto operator<=>(const CloneRegion &) const = default;
};

/// Describes how to outline the instrumented copy of an entire function body.
struct Outline {
  std::string ReturnType; ///< Empty if the copy cannot be outlined.
  std::string Parameters, Arguments;
  /// C only: the function's name or the macro call that generates it, and the
  /// offset at which to declare the outlined function.
  std::string Name;
  unsigned DeclarationOffset = 0;
  /// For a C helper that callers inline: the plain copy is outlined too, with
  /// this specifier, so that the callers' plain copies can call it unguarded.
  std::string PlainSpecifier;
  bool IsLarge = false; ///< Too large to inline into instrumented copies.
  bool operator==(const Outline &) const = default;
};

/// A call to an outlined C helper that is defined earlier in the same file.
struct HelperCall {
  Range NameExtent;
  unsigned CalleeOffset = 0; ///< The start of the callee's Extent.
  auto operator<=>(const HelperCall &) const = default;
};

/// A function, lambda or initialiser: the code that one guard covers.
struct FunctionInfo {
  Range Extent;
  std::string Name;
  bool HasThis = false;
  unsigned EntryOffset = 0; ///< Insertion point for a first statement, or 0.
  std::vector<SiteOccurrence> Occurrences;
  std::vector<CloneRegion> CloneRegions;
  /// Code outside the clone regions in which warnings are suppressed.
  std::vector<Range> SuppressionRanges;
  Outline OutlineInfo;
  std::vector<HelperCall> HelperCalls;
  /// A template that this unit does not instantiate.
  bool LacksInstances = false;
  size_t NodeCount = 0; ///< Detects whether macros changed the function.
};

/// An `always_inline` or `flatten` on a declaration.
struct InliningAttribute {
  Range Extent; ///< Its name, or the macro call that expands to it.
  std::string Name, Replacement;
  /// The attribute is removed only if the function at DefinitionOffset has a
  /// site; for offset 0, if DefinitionFile has one.
  std::string DefinitionFile;
  unsigned DefinitionOffset = 0;
  bool IsKept = false; ///< The function requires it, or its cost is low.
  auto operator<=>(const InliningAttribute &) const = default;
};

/// The data required to preserve line numbers around inserted text.
struct LineLayout {
  /// The insertion point for an #include: after a byte-order mark, an include
  /// guard and the `module;` that opens a global module fragment.
  unsigned IncludeOffset = 0;
  bool NeedsGlobalFragment = false; ///< A module unit without that `module;`.
  /// Maps the offset after each #line directive to the line number that it
  /// sets.
  std::map<unsigned, unsigned> LineDirectives;
  /// Maps the offset of the line after each #else, #elif and #endif to the
  /// offset of the matching #if.
  std::map<unsigned, unsigned> BranchStarts;

  /// The text that must precede an #include at IncludeOffset.
  const char *getIncludePrefix() const {
    return NeedsGlobalFragment ? "module;\n" : "";
  }
};

/// The analysis of one inclusion of a project file.
struct FileAnalysis {
  std::string File;
  uint64_t Hash = 0; ///< Of its contents.
  LineLayout Layout;
  /// The file that must declare this file's table, if this file is included
  /// inside a namespace, class or function.
  std::string HostFile;
  std::vector<Range>
      InactiveRanges; ///< Branches that the preprocessor skipped.
  std::vector<Range> InactiveCodeRanges; ///< The subset that contains code.
  std::vector<FunctionInfo> Functions;
  std::vector<SkippedRegion> Skips;
  std::vector<InliningAttribute> InliningAttributes;

  bool isInactive(unsigned Offset) const {
    return std::ranges::any_of(InactiveRanges, [&](Range Branch) {
      return Branch.Begin <= Offset && Offset < Branch.End;
    });
  }
};

/// The inputs that affect parsing, besides the command and the files.
struct ParseOptions {
  fs::path Root, OutputDirectory, BuildDirectory;
  std::vector<std::string> IncludeGlobs, ExcludeGlobs;
  std::set<std::string> OperatorNames;
  std::set<SiteKind> SiteKinds;
  std::vector<CallInfo> Calls;
  std::vector<std::string> ReleaseFunctions;
  /// Files in OutputDirectory that an earlier run rewrote; they are read from
  /// Root instead.
  std::vector<std::string> ReplacedFiles;

  /// Returns \p RealPath relative to Root, or an empty string if it is not a
  /// project file.
  std::string getRelativePath(const fs::path &RealPath) const;
  bool isFileSelected(const std::string &File) const;
};

struct CompileCommand {
  fs::path Directory, File;
  std::vector<std::string> Arguments;
};

/// The analysis of one translation unit.
struct UnitAnalysis {
  std::vector<FileAnalysis> Analyses;
  std::vector<std::string> Inputs; ///< Every file that the parser read.
  std::string ParseError;          ///< Empty if parsing succeeded.
  std::vector<std::string> MarkerErrors;
};

/// Compilers also treat a lone carriage return as a line end.
inline bool isLineEnd(std::string_view Text, size_t Offset) {
  return Text[Offset] == '\n' ||
         (Text[Offset] == '\r' && Text.substr(Offset + 1, 1) != "\n");
}

/// A file after merging the analyses of all its inclusions.
struct SourceFile {
  explicit SourceFile(std::string Contents = "");
  unsigned getLine(unsigned Offset) const;

  std::string Text;
  std::vector<unsigned> LineStarts = {0};
  LineLayout Layout;
  std::set<std::string> HostFiles;
  /// In their occurrences, SiteInfo contains only Id and Kind.
  std::vector<FunctionInfo> Functions;
  /// The inlining attributes that no unit keeps.
  std::set<InliningAttribute> RemovableAttributes;
};

struct ProgramAnalysis {
  std::map<std::string, SourceFile> Files;
  SiteList Sites;
  /// Whether the build also compiles for a target that has no runtime.
  bool HasForeignUnits = false;
};

} // namespace fire
