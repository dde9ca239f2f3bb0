#include "rewrite/mutation/Matchers.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace fire {

const Expr *getWrittenExpression(const Expr *Expression) {
  for (const Expr *PreviousExpression = nullptr;
       Expression != PreviousExpression;) {
    PreviousExpression = Expression;
    Expression = Expression->IgnoreImplicit();
    if (SyntaxNode TemporaryNode{Expression}; TemporaryNode.isImplicit()) {
      if (const auto *Construct = dyn_cast<CXXConstructExpr>(Expression);
          Construct && Construct->getNumArgs())
        Expression = Construct->getArg(0);
      else if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Expression))
        Expression = Call->getImplicitObjectArgument();
    }
  }
  return Expression;
}

std::string formatOperand(const Mutator &ActiveMutator,
                          const Expr *Expression) {
  Expression = getWrittenExpression(Expression);
  bool IsPrimary =
      isa<DeclRefExpr, MemberExpr, ParenExpr, ArraySubscriptExpr,
          IntegerLiteral, FloatingLiteral, CXXNamedCastExpr,
          CXXDependentScopeMemberExpr>(Expression) ||
      (isa<CallExpr>(Expression) && !isa<CXXOperatorCallExpr>(Expression));
  return IsPrimary ? ActiveMutator.getText(Expression)
                   : "(" + ActiveMutator.getText(Expression) + ")";
}

bool isLiteral(const Expr *Expression) {
  Expression = getWrittenExpression(Expression)->IgnoreParenCasts();
  if (const auto *Negation = dyn_cast<UnaryOperator>(Expression);
      Negation && Negation->getOpcode() == UO_Minus)
    Expression = Negation->getSubExpr()->IgnoreParenImpCasts();
  return isa<IntegerLiteral, FloatingLiteral, CharacterLiteral,
             CXXBoolLiteralExpr, CXXNullPtrLiteralExpr, GNUNullExpr,
             StringLiteral>(Expression);
}

bool isPure(const Mutator &ActiveMutator, const Expr *Expression) {
  // A call that is declared pure may still be slow, or have probes of its own.
  const SyntaxNode *Node =
      ActiveMutator.Unit.NodeByStatement.lookup(Expression);
  return Node && !Expression->HasSideEffects(ActiveMutator.Context) &&
         llvm::none_of(Node->getSubtree(), [](const SyntaxNode *Descendant) {
           return isa<CallExpr, LambdaExpr, StmtExpr>(Descendant->Ast);
         });
}

const SyntaxNode *getStatement(const SyntaxNode &Node) {
  const SyntaxNode *Ancestor = &Node;
  while (!Ancestor->IsStatement && Ancestor->Parent &&
         Ancestor->Parent->isImplicit())
    Ancestor = Ancestor->Parent;
  const SyntaxNode *Block = Ancestor->Parent;
  bool IsResultValue = Block && Block->Parent &&
                       Block->Parent->getAs<StmtExpr>() &&
                       Block->Children.back() == Ancestor;
  return Ancestor->IsStatement && !IsResultValue && !Node.isImplicit()
             ? Ancestor
             : nullptr;
}

bool isDiscarded(const SyntaxNode &Node) {
  if (getStatement(Node))
    return true;
  const SyntaxNode *Ancestor = Node.getExplicitParent();
  if (!Ancestor)
    return false;
  if (const auto *Cast = Ancestor->getAs<CastExpr>())
    return Cast->getCastKind() == CK_ToVoid;
  if (const auto *For = Ancestor->getAs<ForStmt>())
    return For->getInc() && getWrittenExpression(For->getInc()) == Node.Ast;
  const auto *Comma = Ancestor->getAs<BinaryOperator>();
  return Comma && Comma->isCommaOp() && !Comma->isTypeDependent() &&
         (getWrittenExpression(Comma->getLHS()) == Node.Ast ||
          isDiscarded(*Ancestor));
}

void removeNode(Mutator &ActiveMutator, const SyntaxNode &Node) {
  const SyntaxNode *Statement = getStatement(Node);
  Edit Removal = !Statement ? ActiveMutator.replaceText(Node.Ast, "(void)0")
                 : Statement->Parent->getAs<CompoundStmt>()
                     ? ActiveMutator.replaceStatement(*Statement, "")
                     : ActiveMutator.replaceStatement(*Statement, ";");
  ActiveMutator.addMutant(Node, {{Removal}, {{&Node, SwitchKind::Remove}}});
}

std::string formatLiteral(int64_t Value, QualType Type,
                          const ASTContext &Context) {
  const auto *Builtin = Type->getAs<BuiltinType>();
  if (!Builtin)
    return "";
  const std::map<BuiltinType::Kind, const char *> Suffixes = {
      {BuiltinType::Int, ""},          {BuiltinType::UInt, "u"},
      {BuiltinType::Long, "L"},        {BuiltinType::ULong, "uL"},
      {BuiltinType::LongLong, "LL"},   {BuiltinType::ULongLong, "uLL"},
      {BuiltinType::Float, ".0f"},     {BuiltinType::Double, ".0"},
      {BuiltinType::LongDouble, ".0L"}};
  if (auto It = Suffixes.find(Builtin->getKind()); It != Suffixes.end())
    return Builtin->isUnsignedInteger()
               ? fmt::format("{}{}", static_cast<uint64_t>(Value), It->second)
               : fmt::format("{}{}", Value, It->second);
  if (Type->isBooleanType() && Context.getLangOpts().CPlusPlus)
    return Value ? "true" : "false";
  return Builtin->isInteger() && Context.getTypeSize(Type) < 64
             ? fmt::format("({}){}", getTypeName(QualType(Builtin, 0), Context),
                           Value)
             : "";
}

void replaceByConstant(Mutator &ActiveMutator, const SyntaxNode &Node,
                       const Expr *Expression, int64_t Value) {
  Expression = getWrittenExpression(Expression);
  std::string Text =
      formatLiteral(Value, Expression->getType(), ActiveMutator.Context);
  if (Text.empty() || Expression->getType()->isBooleanType() ||
      isa<InitListExpr>(Expression) ||
      Expression->getType().isVolatileQualified() ||
      Expression->refersToBitField())
    return;
  ActiveMutator.addMutant(Node, {{ActiveMutator.replaceText(Expression, Text)},
                                 {{Node.findNode(Expression)}}});
}

std::optional<Applicability>
checkApplicability(const Mutator &ActiveMutator, const SyntaxNode &Node,
                   llvm::function_ref<bool(const SyntaxNode &)> Predicate) {
  if (!Node.getAs<Expr>()->isTypeDependent())
    return Predicate(Node) ? std::optional(Applicability::Applicable)
                           : std::nullopt;
  std::vector<const SyntaxNode *> Instances =
      ActiveMutator.Unit.getInstances(Node);
  if (!llvm::all_of(Instances, [&](const SyntaxNode *Instance) {
        return Predicate(*Instance);
      }))
    return std::nullopt;
  return Instances.empty() ? Applicability::Unproven
                           : Applicability::Applicable;
}

const SyntaxNode *getCondition(const SyntaxNode &Node) {
  const Expr *Condition = nullptr;
  if (const auto *If = Node.getAs<IfStmt>())
    Condition = If->getCond();
  else if (const auto *While = Node.getAs<WhileStmt>())
    Condition = While->getCond();
  else if (const auto *Do = Node.getAs<DoStmt>())
    Condition = Do->getCond();
  else if (const auto *For = Node.getAs<ForStmt>())
    Condition = For->getCond();
  else if (const auto *Conditional = Node.getAs<ConditionalOperator>())
    Condition = Conditional->getCond();
  return Condition && Node.findNode(Condition)
             ? Node.findNode(getWrittenExpression(Condition))
             : nullptr;
}

const SyntaxNode *getLoopBody(const SyntaxNode &Node) {
  if (Node.getAs<DoStmt>())
    return Node.Children.front();
  return isa<WhileStmt, ForStmt, CXXForRangeStmt>(Node.Ast)
             ? Node.Children.back()
             : nullptr;
}

const BinaryOperator *getSimpleAssignment(const SyntaxNode &Node) {
  const auto *Assignment = Node.getAs<BinaryOperator>();
  return Assignment && Assignment->getOpcode() == BO_Assign &&
                 getStatement(Node)
             ? Assignment
             : nullptr;
}

bool isInitializingAssignment(const BinaryOperator &Assignment) {
  if (Assignment.getOpcode() != BO_Assign)
    return false;
  const Expr *Target = Assignment.getLHS()->IgnoreParenImpCasts();
  while (isa<MemberExpr>(Target) && !cast<MemberExpr>(Target)->isArrow())
    Target = cast<MemberExpr>(Target)->getBase()->IgnoreParenImpCasts();
  const auto *Reference = dyn_cast<DeclRefExpr>(Target);
  const auto *Variable =
      Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
  if (!Variable || !Variable->isLocalVarDecl() || !Variable->hasLocalStorage())
    return false;
  const auto *Construct =
      dyn_cast_or_null<CXXConstructExpr>(Variable->getInit());
  return !Variable->hasInit() || (Construct && Construct->getNumArgs() == 0 &&
                                  Construct->getConstructor()->isTrivial());
}

llvm::StringRef getCalleeName(const SyntaxNode &Node) {
  const auto *Call = Node.getAs<CallExpr>();
  if (!Call)
    return "";
  const Expr *Callee = Call->getCallee()->IgnoreParenImpCasts();
  DeclarationName Name;
  if (const auto *Overloads = dyn_cast<OverloadExpr>(Callee))
    Name = Overloads->getName();
  else if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(Callee))
    Name = Member->getMember();
  else if (const auto *NamedCallee =
               dyn_cast_or_null<NamedDecl>(Call->getCalleeDecl()))
    Name = NamedCallee->getDeclName();
  return Name.isIdentifier() && Name.getAsIdentifierInfo()
             ? Name.getAsIdentifierInfo()->getName()
             : "";
}

bool isCallTo(const SyntaxNode &Node,
              std::initializer_list<llvm::StringRef> Names) {
  if (!llvm::is_contained(Names, getCalleeName(Node)))
    return false;
  const auto *Call = Node.getAs<CallExpr>();
  return isa<DeclRefExpr, UnresolvedLookupExpr>(
             Call->getCallee()->IgnoreParenImpCasts()) &&
         !isa_and_nonnull<CXXMethodDecl>(Call->getCalleeDecl());
}

static bool exitsFunction(const SyntaxNode &Node) {
  if (isa<LabelStmt, CompoundStmt, FullExpr>(Node.Ast))
    return !Node.Children.empty() && exitsFunction(*Node.Children.back());
  if (const auto *Call = Node.getAs<CallExpr>())
    return Call->getDirectCallee() && Call->getDirectCallee()->isNoReturn();
  return isa<ReturnStmt, CXXThrowExpr, CoreturnStmt>(Node.Ast);
}

bool canFallOffEnd(const SyntaxNode &Node) {
  const FunctionDecl *Function = Node.Owner->Function;
  if (!Function || Function->isMain() ||
      (Function->getReturnType()->isVoidType() && !Function->isNoReturn()))
    return false;
  for (const SyntaxNode *Ancestor = &Node; Ancestor->Parent;
       Ancestor = Ancestor->Parent) {
    const SyntaxNode *LastSibling = Ancestor->Parent->Children.back();
    bool IsInSwitch = Ancestor->Parent->Parent &&
                      Ancestor->Parent->Parent->getAs<SwitchStmt>();
    if (Ancestor->Parent->getAs<CompoundStmt>() && LastSibling != Ancestor &&
        exitsFunction(*LastSibling) && !IsInSwitch)
      return false;
  }
  return true;
}

bool isRemovableCall(const Mutator &ActiveMutator, const SyntaxNode &Node) {
  if (!Node.getAs<CallExpr>() || Node.isImplicit())
    return false;
  return checkApplicability(
             ActiveMutator, Node, [&](const SyntaxNode &Instance) {
               const auto *Call = Instance.getAs<CallExpr>();
               const FunctionDecl *Callee =
                   Call ? Call->getDirectCallee() : nullptr;
               if (!Callee)
                 return Call != nullptr;
               unsigned BuiltinId = Callee->getBuiltinID();
               return !Callee->isNoReturn() &&
                      !Callee->hasAttr<ReturnsTwiceAttr>() &&
                      (!BuiltinId || ActiveMutator.Context.BuiltinInfo
                                         .isPredefinedLibFunction(BuiltinId));
             }) == Applicability::Applicable;
}

std::vector<const CodeBody *> getThreadBodies(const Mutator &ActiveMutator,
                                              const SyntaxNode &Node) {
  llvm::ArrayRef<const Expr *> Arguments;
  auto IsThread = [](QualType Type) {
    return llvm::is_contained({"thread", "jthread"},
                              getStandardClassName(Type));
  };
  if (const auto *Construct = Node.getAs<CXXConstructExpr>();
      Construct && IsThread(Construct->getType()))
    Arguments = {Construct->getArgs(), Construct->getNumArgs()};
  if (const auto *Call = Node.getAs<CallExpr>()) {
    bool IsParallel =
        Call->getNumArgs() &&
        getTypeName(Call->getArg(0)->getType(), ActiveMutator.Context)
                .find("parallel_") != std::string::npos;
    const auto *Method = Node.getAs<CXXMemberCallExpr>();
    if (IsParallel ||
        isCallTo(Node, {"pthread_create", "async", "thrd_create"}) ||
        (Method && getCalleeName(Node) == "emplace_back" &&
         getTypeName(Method->getObjectType().getCanonicalType(),
                     ActiveMutator.Context)
                 .find("thread>") != std::string::npos))
      Arguments = {Call->getArgs(), Call->getNumArgs()};
  }
  std::vector<const CodeBody *> Bodies;
  for (const Expr *Argument : Arguments) {
    Argument = getWrittenExpression(Argument)->IgnoreParenCasts();
    if (const auto *Address = dyn_cast<UnaryOperator>(Argument))
      Argument = Address->getSubExpr();
    const FunctionDecl *EntryFunction = nullptr;
    if (const CXXRecordDecl *Closure =
            Argument->getType()->getAsCXXRecordDecl())
      EntryFunction = Closure->getLambdaCallOperator();
    else if (const auto *Reference = dyn_cast<DeclRefExpr>(Argument))
      EntryFunction = dyn_cast<FunctionDecl>(Reference->getDecl());
    if (const CodeBody *Body =
            EntryFunction ? ActiveMutator.Unit.getBody(EntryFunction) : nullptr)
      Bodies.push_back(Body);
  }
  return Bodies;
}

} // namespace fire
