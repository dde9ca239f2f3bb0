// The syntax tree of a unit as written, annotated with the restrictions on
// rewriting each node. Operators and probes use it instead of Clang's AST.
#pragma once

#include "rewrite/ast/SourceMap.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

#include <deque>

namespace fire {

struct CodeBody;

/// The constructs that a subtree contains.
enum ContentFlag : unsigned {
  ContainsUniqueState = 1, ///< Two copies could not share it.
  ContainsLambda = 2,
  ContainsGotoLabel = 4,
  ContainsSuspension = 8, ///< co_await, co_yield, or a call that returns twice.
  ContainsCompoundLiteral = 16, ///< Its lifetime ends with its block.
  ContainsOpenMPDirective = 32,
  ContainsAssembly = 64,
  ContainsCaseLabel = 128, ///< Of an enclosing switch.
  ContainsLabel = ContainsGotoLabel | ContainsCaseLabel,
};

struct SyntaxNode {
  const clang::Stmt *Ast = nullptr;
  SyntaxNode *Parent = nullptr;
  std::vector<SyntaxNode *> Children;
  CodeBody *Owner = nullptr;
  /// The indices in Owner->Nodes of this node and of its last descendant.
  unsigned Index = 0, LastIndex = 0;
  unsigned ContentFlags = 0; ///< A ContentFlag mask.
  /// The reason that this subtree must not change, or null.
  const char *SkipReason = nullptr;
  /// The node cannot be wrapped, so a switch must wrap an ancestor.
  bool HasFixedForm = false;
  /// Only the operator may change: an OpenMP loop condition or atomic update.
  bool IsOperatorOnly = false;
  bool IsStatement = false;

  template <class T> const T *getAs() const { return llvm::dyn_cast<T>(Ast); }
  /// Whether Clang generated the node.
  bool isImplicit() const;
  /// Returns the nearest ancestor that is neither implicit nor parentheses.
  const SyntaxNode *getExplicitParent() const;
  /// Returns the node of \p Statement in this subtree, or null.
  const SyntaxNode *findNode(const clang::Stmt *Statement) const;
  /// Returns this node and all its descendants.
  llvm::ArrayRef<SyntaxNode *> getSubtree() const;
};

/// A function's body with its member initialisers, or another initialiser that
/// is evaluated at run time.
struct CodeBody {
  const clang::NamedDecl *Decl = nullptr;
  const clang::FunctionDecl *Function = nullptr; ///< Null for an initialiser.
  LexedFile *File = nullptr;
  std::string Name, Signature;
  std::vector<SyntaxNode *> Roots;
  std::vector<SyntaxNode *> Nodes; ///< In preorder.
  SyntaxNode *Block = nullptr;     ///< The function's outermost block.
  /// C++11 restricts a constexpr function to one return statement.
  bool IsExpressionOnly = false;
  bool IsMarked = false;
  bool IsInstance = false; ///< A template instance: analysed, but has no sites.
  fire::FunctionInfo Info;
};

/// The syntax tree of one translation unit.
class SyntaxTree {
public:
  SyntaxTree(clang::ASTContext &Context, SourceMap &Files)
      : Context(Context), Files(Files) {}

  /// Adds the body of a function, or the initialiser of a variable or member.
  CodeBody &addBody(const clang::NamedDecl &Decl, LexedFile &File,
                    bool IsInstance);

  /// Returns the counterparts of \p Node in the instantiations of its template.
  std::vector<const SyntaxNode *> getInstances(const SyntaxNode &Node) const;
  std::vector<const CodeBody *> getInstances(const CodeBody &Body) const;
  const CodeBody *getBody(const clang::FunctionDecl *Function) const;

  /// Returns the file range that expands to exactly \p Node, if there is one.
  std::optional<Range> getRange(const SyntaxNode &Node) const;
  /// Like getRange, but includes a statement's semicolon or last substatement.
  std::optional<Range> getStatementRange(const SyntaxNode &Node) const;
  /// Like getStatementRange, but only if the statement can be wrapped.
  std::optional<Range> getWrappableRange(const SyntaxNode &Node) const;
  /// The text between the braces of a block.
  std::optional<Range> getBlockInterior(const SyntaxNode &Block) const;

  /// Returns the insertion point just before \p Declaration; 0 if it is
  /// ambiguous.
  unsigned getOffsetBefore(const clang::Decl &Declaration,
                           const LexedFile &File) const;

  bool isConstant(const clang::Expr *Expression) const;
  /// Whether the body of \p Function, or of its template, had an error.
  bool isUnparsed(const clang::FunctionDecl &Function) const;

  clang::ASTContext &Context;
  SourceMap &Files;
  std::deque<CodeBody> Bodies;
  llvm::DenseSet<const clang::FunctionDecl *> UnparsedFunctions; ///< Canonical.
  llvm::DenseMap<const clang::Stmt *, const SyntaxNode *> NodeByStatement;

private:
  friend class NodeBuilder;
  std::deque<SyntaxNode> Nodes;
  /// Keyed by the locations of the first and last token.
  llvm::DenseMap<std::pair<clang::SourceLocation, clang::SourceLocation>,
                 std::vector<const SyntaxNode *>>
      Instances;
};

} // namespace fire
