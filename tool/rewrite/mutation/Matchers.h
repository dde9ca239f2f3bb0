// Predicates and edits that several mutation operators share.
#pragma once

#include "rewrite/ast/Names.h"
#include "rewrite/mutation/Mutator.h"

#include <fmt/core.h>

namespace fire {

/// A binary operation: built in, overloaded, or dependent in a template.
struct BinaryOperation {
  clang::BinaryOperatorKind Opcode;
  const clang::Expr *Lhs, *Rhs;
  clang::SourceLocation OperatorLocation;
  bool IsDependent, IsOverloaded;
};

std::optional<BinaryOperation> getBinaryOperation(const SyntaxNode &Node);

/// Adds the mutant that replaces the operator by \p NewOpcode.
/// \p ChangeCondition is a format string with {0} and {1} for the operands; see
/// MutantSpec::ChangeCondition.
void replaceOperator(Mutator &ActiveMutator, const SyntaxNode &Node,
                     clang::BinaryOperatorKind NewOpcode,
                     const char *ChangeCondition = nullptr,
                     const char *FilterReason = nullptr);

/// Adds the mutant that swaps the operands, if \p Predicate is true for
/// \p Operation or for one of its instances.
void swapOperands(Mutator &ActiveMutator, const SyntaxNode &Node,
                  const BinaryOperation &Operation,
                  llvm::function_ref<bool(const BinaryOperation &)> Predicate);

/// Whether \p Expression is a pointer or a pointer-like standard iterator.
bool isPointerOrIterator(const clang::Expr *Expression);

/// Adds the mutants that each remove one operand of \p Opcode in a condition.
void removeClauses(Mutator &ActiveMutator, const SyntaxNode &Node,
                   clang::BinaryOperatorKind Opcode);

/// Adds the mutant that removes \p Node, whose value must be unused.
void removeNode(Mutator &ActiveMutator, const SyntaxNode &Node);

/// Adds the mutant that replaces \p Expression by a constant of the same type.
void replaceByConstant(Mutator &ActiveMutator, const SyntaxNode &Node,
                       const clang::Expr *Expression, int64_t Value = 42);

/// Evaluates \p Predicate for \p Node, or in a template for all its instances.
/// Returns nullopt if any result is false.
std::optional<Applicability>
checkApplicability(const Mutator &ActiveMutator, const SyntaxNode &Node,
                   llvm::function_ref<bool(const SyntaxNode &)> Predicate);

/// Returns \p Value as a literal of \p Type; empty if that is not arithmetic.
std::string formatLiteral(int64_t Value, clang::QualType Type,
                          const clang::ASTContext &Context);

/// Strips the implicit nodes that Clang adds around \p Expression.
const clang::Expr *getWrittenExpression(const clang::Expr *Expression);

/// Returns the text of \p Expression, parenthesised unless it is a primary or
/// postfix expression.
std::string formatOperand(const Mutator &ActiveMutator,
                          const clang::Expr *Expression);

bool isLiteral(const clang::Expr *Expression);
bool isPure(const Mutator &ActiveMutator, const clang::Expr *Expression);
bool isDiscarded(const SyntaxNode &Node);

/// Returns the statement that consists of \p Node and implicit nodes only; null
/// if \p Node is a subexpression.
const SyntaxNode *getStatement(const SyntaxNode &Node);

/// Returns the condition of an if, a loop or a ?:, unless it declares a
/// variable.
const SyntaxNode *getCondition(const SyntaxNode &Node);

/// Returns the body of the loop \p Node, or null.
const SyntaxNode *getLoopBody(const SyntaxNode &Node);

/// Returns \p Node if it is an assignment statement with the built-in `=`.
const clang::BinaryOperator *getSimpleAssignment(const SyntaxNode &Node);

/// Whether removing \p Assignment could leave a local uninitialised.
bool isInitializingAssignment(const clang::BinaryOperator &Assignment);

/// Returns the identifier of the callee, or an empty string.
llvm::StringRef getCalleeName(const SyntaxNode &Node);

/// Whether \p Node calls a free function in \p Names.
bool isCallTo(const SyntaxNode &Node,
              std::initializer_list<llvm::StringRef> Names);

/// Whether control could reach the end of the function without a return if
/// \p Node fell through.
bool canFallOffEnd(const SyntaxNode &Node);

/// Whether \p Node is a call that returns once and is not a compiler builtin.
bool isRemovableCall(const Mutator &ActiveMutator, const SyntaxNode &Node);

/// Returns the bodies of the functions and lambdas that \p Node starts in a
/// thread.
std::vector<const CodeBody *> getThreadBodies(const Mutator &ActiveMutator,
                                              const SyntaxNode &Node);

} // namespace fire
