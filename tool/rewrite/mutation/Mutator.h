// The API for the files in mutants/. An operator specifies what it matches and
// how the source changes; Mutator decides where to insert the runtime switch.
#pragma once

#include "rewrite/ast/Placement.h"
#include "support/Registry.h"

namespace fire {

/// How one part of a mutant is activated at run time.
enum class SwitchKind {
  Replace,          ///< The edited text runs instead of the node's.
  ReplaceCondition, ///< Like Replace, if only the truth value is used.
  Negate,           ///< Inverts the truth value; duplicates no text.
  Remove,           ///< The node does not run.
  ReplaceStatement, ///< Like Replace, for a whole statement.
  InsertBefore,     ///< Text runs before the statement, or at function entry.
  InsertAfter,      ///< Text runs after the statement.
  DeclareVariable,  ///< Text declares a variable at function entry.
};

struct MutantSwitch {
  const SyntaxNode *Target = nullptr;
  SwitchKind Kind = SwitchKind::Replace;
  /// For Replace and ReplaceCondition: the complete replacement, if Edits
  /// cannot be used. For InsertBefore, InsertAfter and DeclareVariable: the
  /// text to insert.
  std::string Text;
  /// For Replace: a compile-time condition that is false where Text does not
  /// apply. For Negate: non-empty if the node's type may not be bool.
  std::string StaticCondition;
};

struct MutantSpec {
  /// The edits that produce the plain variant, in file order.
  std::vector<Edit> Edits;
  /// Defaults to one switch that replaces the matched node.
  std::vector<MutantSwitch> Switches;
  /// A pure condition that is false whenever the mutant changes no value.
  std::string ChangeCondition;
  Applicability TemplateApplicability = Applicability::Applicable;
  bool IsSwitchable = true;
  /// False if an instantiation of the template may reject the variant.
  bool VariantCompiles = true;
  /// Only an operator changes, as OpenMP allows in its loops and atomics.
  bool PreservesStructure = false;
  const char *FilterReason = nullptr;
  /// A line that the variant needs at the top of its file.
  std::string Preamble;
};

class Mutator {
public:
  explicit Mutator(SyntaxTree &Unit) : Unit(Unit), Context(Unit.Context) {}

  // If a macro expansion has no editable text, these return values that make
  // addMutant() record the mutant as skipped, so operators need not check.
  Edit replaceText(clang::SourceRange Tokens, std::string Text) const;
  Edit replaceText(const clang::Stmt *Statement, std::string Text) const;
  Edit insertBefore(const clang::Stmt *Statement, std::string Text) const;
  Edit insertAfter(const clang::Stmt *Statement, std::string Text) const;
  Edit replaceStatement(const SyntaxNode &Node, std::string Text) const;
  Edit insertAfterStatement(const SyntaxNode &Node, std::string Text) const;
  /// From the start of \p First to the start of \p Next.
  Edit replaceUpTo(const clang::Stmt *First, const clang::Stmt *Next,
                   std::string Text) const;
  Edit insertAtEntry(const CodeBody &Body, std::string Text) const;
  /// Whether the token is in the file, not in a macro's body.
  bool isWritten(clang::SourceLocation Token) const;
  /// Returns the text of \p Statement on one line.
  std::string getText(const clang::Stmt *Statement) const;

  void addMutant(const SyntaxNode &Node, MutantSpec Mutant);
  void skipMutant(const SyntaxNode &Node, const char *Reason) const;

  /// Converts the added mutants into site occurrences.
  void createOccurrences();

  SyntaxTree &Unit;
  clang::ASTContext &Context;
  std::string Model;
  const LexedFile *CurrentFile = nullptr; ///< The file of the current node.

private:
  struct PendingMutant {
    std::string Model;
    std::vector<const SyntaxNode *>
        Nodes; ///< More than one if a macro repeats it.
    MutantSpec Mutant;
  };
  std::vector<PendingMutant> PendingMutants;
  std::map<std::tuple<const CodeBody *, std::string, std::vector<Edit>>, size_t>
      PendingIndices;
};

struct MutationOperator {
  const char *Name;
  void (*Match)(Mutator &M, const SyntaxNode &N);
};

#define FIRE_JOIN_(A, B) A##B
#define FIRE_JOIN(A, B) FIRE_JOIN_(A, B)
#define FIRE_OPERATOR(Name, Unique)                                            \
  static void FIRE_JOIN(match, Unique)(Mutator &, const SyntaxNode &);         \
  static const Registration<MutationOperator> FIRE_JOIN(Entry, Unique)(        \
      {Name, FIRE_JOIN(match, Unique)});                                       \
  static void FIRE_JOIN(match, Unique)(Mutator & M, const SyntaxNode &N)

/// Defines an operator, whose body is called with each node N. Groups and Help
/// go into the catalogue.
#define FIRE_MUTANT(Name, Groups, Help) FIRE_OPERATOR(Name, __COUNTER__)

/// Adds the switches of \p Mutant to \p Occurrence. Returns the skip reason, or
/// null on success.
const char *insertSwitches(const SyntaxTree &Unit,
                           llvm::ArrayRef<const SyntaxNode *> Nodes,
                           const MutantSpec &Mutant,
                           SiteOccurrence &Occurrence);

} // namespace fire
