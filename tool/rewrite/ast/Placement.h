// Helpers for all kinds of probe: they check whether an expression can be
// wrapped, and create site occurrences.
#pragma once

#include "rewrite/ast/SyntaxTree.h"

namespace fire {

// These are arrays because they are compared by address.
inline constexpr char MacroBodyReason[] = "it is written in a macro's body";
inline constexpr char MarkedSkipReason[] = "marked 'fire: skip'";

/// The nesting order of the probes around one node, outermost first. Probes
/// that change its type enclose those that depend on it.
enum class ProbeLayer {
  Outermost,
  Condition,
  Replacement,
  Throw,
  Value,
  Count
};

inline unsigned computeDepth(const SyntaxNode &Node,
                             ProbeLayer Layer = ProbeLayer::Outermost) {
  return NodeDepth + static_cast<unsigned>(ProbeLayer::Count) * Node.Index +
         static_cast<unsigned>(Layer);
}

/// Returns the reason that the expression \p Node cannot be wrapped, or null.
/// Macros may expand it several times; \p UseCount is the number of expansions
/// that require the same probe.
const char *getWrapSkipReason(const SyntaxTree &Unit, const SyntaxNode &Node,
                              unsigned UseCount = 1);

/// Creates an occurrence in \p Body whose site is reported at \p SiteExtent.
SiteOccurrence makeOccurrence(const CodeBody &Body, SiteKind Kind,
                              Range SiteExtent);

/// Evaluates the void expression \p Action at function entry. \p Name
/// distinguishes the entry probes of one site.
Probe makeEntryProbe(const CodeBody &Body, const char *Name,
                     const std::string &Action);

/// Records \p Node as skipped.
void skipNode(const SyntaxTree &Unit, const SyntaxNode &Node,
              const std::string &Category, const char *Reason);

/// Returns text equivalent to \p Extent with \p Edits applied, for insertion
/// before \p Extent.
std::optional<std::string> copyText(const LexedFile &File, Range Extent,
                                    const std::vector<Edit> &Edits = {});

bool canThrow(const SyntaxTree &Unit);

/// Returns the nodes of \p Body that satisfy \p Predicate, grouped by file
/// range.
std::vector<std::vector<const SyntaxNode *>>
groupNodesByRange(const SyntaxTree &Unit, const CodeBody &Body,
                  llvm::function_ref<bool(const SyntaxNode &)> Predicate);

} // namespace fire
