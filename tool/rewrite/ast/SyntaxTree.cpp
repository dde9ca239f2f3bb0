#include "rewrite/ast/SyntaxTree.h"

#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace fire {

bool SyntaxNode::isImplicit() const {
  if (const auto *Construct = getAs<CXXConstructExpr>())
    return !isa<CXXTemporaryObjectExpr>(Construct) &&
           Construct->getParenOrBraceRange().isInvalid();
  if (const auto *Call = getAs<CXXMemberCallExpr>())
    return isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()) &&
           Call->getSourceRange() ==
               Call->getImplicitObjectArgument()->getSourceRange();
  if (const auto *Member = getAs<MemberExpr>())
    return Member->getMemberLoc().isInvalid() ||
           (Parent && isa<CXXMemberCallExpr>(Parent->Ast) &&
            Parent->isImplicit());
  return isa<ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr,
             CXXBindTemporaryExpr, CXXStdInitializerListExpr>(Ast);
}

const SyntaxNode *SyntaxNode::getExplicitParent() const {
  const SyntaxNode *Ancestor = Parent;
  while (Ancestor && (Ancestor->isImplicit() || Ancestor->getAs<ParenExpr>()))
    Ancestor = Ancestor->Parent;
  return Ancestor;
}

llvm::ArrayRef<SyntaxNode *> SyntaxNode::getSubtree() const {
  return llvm::ArrayRef(Owner->Nodes).slice(Index, LastIndex - Index + 1);
}

const SyntaxNode *SyntaxNode::findNode(const Stmt *Statement) const {
  for (const SyntaxNode *Child : Children)
    if (Child->Ast == Statement)
      return Child;
  for (const SyntaxNode *Descendant : getSubtree())
    if (Descendant->Ast == Statement)
      return Descendant;
  return nullptr;
}

std::vector<const SyntaxNode *>
SyntaxTree::getInstances(const SyntaxNode &Node) const {
  return Instances.lookup({Node.Ast->getBeginLoc(), Node.Ast->getEndLoc()});
}

std::vector<const CodeBody *>
SyntaxTree::getInstances(const CodeBody &Body) const {
  std::vector<const CodeBody *> InstanceBodies;
  for (const SyntaxNode *Block : getInstances(*Body.Block))
    if (Block == Block->Owner->Block)
      InstanceBodies.push_back(Block->Owner);
  return InstanceBodies;
}

const CodeBody *SyntaxTree::getBody(const FunctionDecl *Function) const {
  if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern())
    Function = Pattern;
  const SyntaxNode *Root = NodeByStatement.lookup(Function->getBody());
  return Root ? Root->Owner : nullptr;
}

bool SyntaxTree::isUnparsed(const FunctionDecl &Function) const {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return UnparsedFunctions.contains(
      (Pattern ? Pattern : &Function)->getCanonicalDecl());
}

bool SyntaxTree::isConstant(const Expr *Expression) const {
  return !Expression->isValueDependent() && Expression->isEvaluatable(Context);
}

std::optional<Range> SyntaxTree::getRange(const SyntaxNode &Node) const {
  return Files.getRange(*Node.Owner->File, Node.Ast->getSourceRange());
}

/// Returns the substatement that \p Statement ends with, or null.
static const Stmt *getTrailingStatement(const Stmt *Statement) {
  if (const auto *If = dyn_cast<IfStmt>(Statement))
    return If->getElse() ? If->getElse() : If->getThen();
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(Statement))
    return Directive->isStandaloneDirective() ? nullptr
                                              : Directive->getRawStmt();
  if (const auto *Loop = dyn_cast<OMPCanonicalLoop>(Statement))
    return Loop->getLoopStmt();
  if (!isa<WhileStmt, ForStmt, CXXForRangeStmt, SwitchStmt, SwitchCase,
           LabelStmt, AttributedStmt>(Statement))
    return nullptr;
  const Stmt *LastStatement = nullptr;
  for (const Stmt *Child : Statement->children())
    LastStatement = Child;
  return LastStatement;
}

std::optional<Range>
SyntaxTree::getStatementRange(const SyntaxNode &Node) const {
  const Stmt *LastStatement = Node.Ast;
  while (const Stmt *TrailingStatement = getTrailingStatement(LastStatement))
    LastStatement = TrailingStatement;
  if (isa<OMPExecutableDirective>(LastStatement))
    return std::nullopt;
  SourceLocation Begin = Node.Ast->getBeginLoc(),
                 End = LastStatement->getEndLoc();
  if (!isa<CompoundStmt, DeclStmt, NullStmt, CXXTryStmt>(LastStatement))
    End = Files.getSemicolonAfter(End);
  const LexedFile &File = *Node.Owner->File;
  if (!Node.getAs<OMPExecutableDirective>())
    return Files.getRange(File, {Begin, End});
  std::optional<Range> LastTokenExtent = Files.getRange(File, {End, End});
  if (!LastTokenExtent || Begin.isMacroID() || Files.getFile(Begin) != &File)
    return std::nullopt;
  return Range{Files.getOffset(Begin), LastTokenExtent->End};
}

std::optional<Range>
SyntaxTree::getWrappableRange(const SyntaxNode &Node) const {
  if (!Node.IsStatement || Node.HasFixedForm || Node.Owner->IsExpressionOnly ||
      !Node.Parent ||
      isa<AttributedStmt, OMPExecutableDirective, CXXTryStmt, CXXCatchStmt,
          StmtExpr>(Node.Parent->Ast) ||
      // The last statement is the value of a statement expression.
      (Node.Parent->Parent && Node.Parent->Parent->getAs<StmtExpr>() &&
       Node.Parent->Children.back() == &Node))
    return std::nullopt;
  std::optional<Range> Extent = getStatementRange(Node);
  const LexedFile &File = *Node.Owner->File;
  if (!Extent || !File.isBalanced(*Extent) || File.followsPragma(Extent->Begin))
    return std::nullopt;
  // An attribute, or a macro that is empty here, may belong to the statement.
  const RawToken *PreviousToken = File.getTokenBefore(Extent->Begin);
  if (!PreviousToken)
    return std::nullopt;
  std::string_view TokenText = File.getText(PreviousToken->Extent);
  bool IsStatementStart =
      llvm::is_contained({";", "{", "}", ":", "else", "do"}, TokenText) ||
      (TokenText == ")" && (!Node.Parent->getAs<CompoundStmt>() ||
                            !isa<DeclStmt, ForStmt, WhileStmt>(Node.Ast)));
  return IsStatementStart ? Extent : std::nullopt;
}

unsigned SyntaxTree::getOffsetBefore(const Decl &Declaration,
                                     const LexedFile &File) const {
  const Decl *Template = Declaration.getDescribedTemplate();
  SourceLocation Begin = (Template ? Template : &Declaration)->getBeginLoc();
  if (Begin.isInvalid() || Files.getFile(Begin) != &File)
    return 0;
  unsigned DeclarationOffset = Files.getOffset(Begin),
           Start = DeclarationOffset;
  for (const RawToken &PreviousToken :
       llvm::reverse(File.getTokens({0, Start}))) {
    if (llvm::is_contained({tok::semi, tok::colon, tok::l_brace, tok::r_brace},
                           PreviousToken.Kind))
      break;
    if (!File.EmptyMacroOffsets.count(PreviousToken.Extent.Begin))
      return 0;
    Start = PreviousToken.Extent.Begin;
  }
  return File.getDirectives({Start, DeclarationOffset}).empty() &&
                 !File.followsPragma(Start)
             ? Start
             : 0;
}

std::optional<Range>
SyntaxTree::getBlockInterior(const SyntaxNode &Block) const {
  const auto *Braces = Block.getAs<CompoundStmt>();
  const LexedFile &File = *Block.Owner->File;
  if (!Braces)
    return std::nullopt;
  std::optional<Range> OpenBrace = Files.getRange(File, Braces->getLBracLoc()),
                       CloseBrace = Files.getRange(File, Braces->getRBracLoc());
  if (!OpenBrace || !CloseBrace || OpenBrace->End > CloseBrace->Begin)
    return std::nullopt;
  return Range{OpenBrace->End, CloseBrace->Begin};
}

} // namespace fire
