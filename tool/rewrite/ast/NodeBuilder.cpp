// Builds the nodes of a body. Only this file decides which code must stay
// constant, which has a fixed form, and which cannot be cloned.
#include "rewrite/ast/Names.h"
#include "rewrite/ast/SyntaxTree.h"

#include "clang/AST/Attr.h"
#include "clang/AST/OpenMPClause.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace fire {

constexpr const char *UnevaluatedReason = "it is never evaluated";
constexpr const char *OpenMPReason = "OpenMP requires a canonical form";
constexpr const char *CompileTimeReason = "it is evaluated at compile time";

class NodeBuilder {
public:
  NodeBuilder(SyntaxTree &Unit, CodeBody &Owner) : Unit(Unit), Owner(Owner) {}

  void addFunction(const FunctionDecl &Function) {
    if (Function.isConsteval())
      BodySkipReason = CompileTimeReason;
    if (Function.hasAttr<NakedAttr>())
      BodySkipReason = "the function is naked";
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        if (Init->isWritten())
          addNode(nullptr, Init->getInit());
    const Stmt *Statement = Function.getBody();
    if (const auto *Coroutine = dyn_cast<CoroutineBodyStmt>(Statement))
      Statement = Coroutine->getBody();
    SyntaxNode *Root = addStatement(nullptr, Statement);
    Owner.Block = Root->getAs<CXXTryStmt>() ? Root->Children.front() : Root;
    Owner.IsExpressionOnly =
        Function.isConstexpr() && !Unit.Context.getLangOpts().CPlusPlus14;
  }

  void addVariable(SyntaxNode *Parent, const VarDecl &Variable) {
    const Expr *Init = Variable.getInit();
    if (!Init || Variable.isCXXForRangeDecl())
      return;
    addNode(Parent, Init, {getInitializerSkipReason(Variable)});
  }

  struct NodeOptions {
    const char *SkipReason = nullptr;
    bool HasFixedForm = false, IsStatement = false;
  };

  SyntaxNode *addNode(SyntaxNode *Parent, const Stmt *Statement) {
    return addNode(Parent, Statement, {nullptr});
  }

  SyntaxNode *addNode(SyntaxNode *Parent, const Stmt *Statement,
                      NodeOptions Options) {
    if (!Statement ||
        isa<ArrayInitLoopExpr, ImplicitValueInitExpr, NoInitExpr,
            CXXDefaultArgExpr, CXXDefaultInitExpr, OpaqueValueExpr>(Statement))
      return nullptr;
    // Clang leaves this one expression without a type.
    if (const auto *List = dyn_cast<ParenListExpr>(Statement))
      const_cast<ParenListExpr *>(List)->setType(Unit.Context.DependentTy);
    SyntaxNode &Node = Unit.Nodes.emplace_back(SyntaxNode{Statement, Parent});
    Node.Owner = &Owner;
    Node.Index = Owner.Nodes.size();
    Node.SkipReason = Parent && Parent->SkipReason ? Parent->SkipReason
                      : BodySkipReason             ? BodySkipReason
                                                   : Options.SkipReason;
    Node.HasFixedForm =
        Options.HasFixedForm || (Parent && Parent->HasFixedForm);
    Node.IsStatement = Options.IsStatement;
    Owner.Nodes.push_back(&Node);
    (Parent ? Parent->Children : Owner.Roots).push_back(&Node);
    if (!Owner.IsInstance)
      Unit.NodeByStatement[Statement] = &Node;
    else if (!Node.isImplicit())
      Unit.Instances[{Statement->getBeginLoc(), Statement->getEndLoc()}]
          .push_back(&Node);

    if (const auto *Expression = dyn_cast<Expr>(Statement))
      addOperands(&Node, Expression);
    else
      addSubstatements(&Node, Statement);
    Node.LastIndex = Owner.Nodes.size() - 1;
    Node.ContentFlags |= computeContentFlags(Statement);
    if (isa<SwitchStmt>(Statement))
      Node.ContentFlags &= ~ContainsCaseLabel;
    if (Parent)
      Parent->ContentFlags |= Node.ContentFlags;
    return &Node;
  }

private:
  SyntaxNode *addStatement(SyntaxNode *Parent, const Stmt *Statement) {
    return addNode(Parent, Statement, {nullptr, false, true});
  }

  /// Code guarded by a constant condition may be valid only because it is dead.
  void addCondition(SyntaxNode *Parent, const Expr *Condition,
                    bool HasFixedForm = false) {
    if (Condition)
      addNode(
          Parent, Condition,
          {Unit.isConstant(Condition) ? "the condition is constant" : nullptr,
           HasFixedForm});
  }

  void addChildren(SyntaxNode *Node, const char *SkipReason = nullptr) {
    for (const Stmt *Child : Node->Ast->children())
      addNode(Node, Child, {SkipReason});
  }

  /// Whether \p Expression is a constant, or may be one after instantiation.
  bool mayBeConstant(const Expr *Expression) const {
    if (!Expression->isValueDependent())
      return Unit.isConstant(Expression);
    return !readsVariable(Expression);
  }

  static bool readsVariable(const Stmt *Statement) {
    if (isa<UnaryExprOrTypeTraitExpr>(Statement))
      return false;
    if (const auto *Reference = dyn_cast<DeclRefExpr>(Statement))
      if (const auto *Variable = dyn_cast<VarDecl>(Reference->getDecl()))
        return isa<ParmVarDecl>(Variable) ||
               !Variable->getType().isConstQualified() ||
               (Variable->hasLocalStorage() && Variable->getInit() &&
                !Variable->isConstexpr() &&
                !Variable->getType()->isPointerType() &&
                !refersTo(Variable->getInit(), Variable) &&
                readsVariable(Variable->getInit()));
    return isa<CXXThisExpr>(Statement) ||
           llvm::any_of(Statement->children(), [](const Stmt *Child) {
             return Child && readsVariable(Child);
           });
  }

  static bool refersTo(const Stmt *Statement, const VarDecl *Variable) {
    const auto *Reference = dyn_cast<DeclRefExpr>(Statement);
    return (Reference && Reference->getDecl() == Variable) ||
           llvm::any_of(Statement->children(), [&](const Stmt *Child) {
             return Child && refersTo(Child, Variable);
           });
  }

  /// C has no constant variables, but compilers fold them where they must.
  static bool isFolded(const Stmt *Statement, const VarDecl &Variable) {
    const auto *List = dyn_cast<DeclStmt>(Statement);
    const auto *Call = dyn_cast<CallExpr>(Statement);
    if (isa<ConstantExpr, AsmStmt>(Statement) ||
        (Call && Call->getBuiltinCallee()) ||
        (List && llvm::any_of(List->decls(), [](const Decl *Declaration) {
           return !isa<VarDecl>(Declaration) ||
                  cast<VarDecl>(Declaration)->isStaticLocal();
         })))
      return refersTo(Statement, &Variable);
    return llvm::any_of(Statement->children(), [&](const Stmt *Child) {
      return Child && isFolded(Child, Variable);
    });
  }

  const char *getInitializerSkipReason(const VarDecl &Variable) const {
    const Expr *Init = Variable.getInit();
    if (isa<ParmVarDecl>(Variable))
      return nullptr;
    if (Variable.isConstexpr() || Variable.hasAttr<ConstInitAttr>())
      return CompileTimeReason;
    if (!Variable.hasLocalStorage() &&
        (!Unit.Context.getLangOpts().CPlusPlus ||
         (Init->isValueDependent() || Variable.getType()->isDependentType()
              ? !readsVariable(Init)
              : Variable.hasConstantInitialization() || Unit.isConstant(Init))))
      return "a static variable's initialiser must stay constant";
    QualType Type = Variable.getType();
    if (!Unit.Context.getLangOpts().CPlusPlus && Owner.Function &&
        !isFolded(Owner.Function->getBody(), Variable))
      return nullptr;
    if (Type.isConstQualified() &&
        (Type->isIntegralOrEnumerationType() || Type->isDependentType()) &&
        mayBeConstant(Init))
      return "a constant's initialiser must stay constant";
    return nullptr;
  }

  /// Whether the named return value optimisation may apply to \p Variable. A
  /// second copy of its declaration would disable it.
  bool isReturnedByName(const VarDecl &Variable) const {
    QualType Type = Variable.getType();
    if (!Unit.Context.getLangOpts().CPlusPlus || !Owner.Function ||
        Type->isReferenceType() || Type->isScalarType())
      return false;
    return returnsVariable(Owner.Function->getBody(), Variable);
  }

  static bool returnsVariable(const Stmt *Statement, const VarDecl &Variable) {
    if (const auto *Return = dyn_cast<ReturnStmt>(Statement)) {
      const Expr *Value = Return->getRetValue();
      const auto *Reference =
          Value ? dyn_cast<DeclRefExpr>(Value->IgnoreUnlessSpelledInSource())
                : nullptr;
      return Reference && Reference->getDecl() == &Variable;
    }
    return !isa<Expr>(Statement) &&
           llvm::any_of(Statement->children(), [&](const Stmt *Child) {
             return Child && returnsVariable(Child, Variable);
           });
  }

  void addDeclarations(SyntaxNode *Node, const DeclStmt &List) {
    for (const Decl *Declaration : List.decls()) {
      const auto *Record = dyn_cast<CXXRecordDecl>(Declaration);
      if (isa<LabelDecl>(Declaration) ||
          (Record && !Record->methods().empty() &&
           llvm::any_of(Record->methods(),
                        [](auto *Method) { return !Method->isImplicit(); })) ||
          (isa<TagDecl>(Declaration) && Owner.Function &&
           hasDeducedReturnType(*Owner.Function)))
        Node->ContentFlags |= ContainsUniqueState;
      const auto *Variable = dyn_cast<VarDecl>(Declaration);
      if (!Variable)
        continue;
      if (Variable->isStaticLocal() || isReturnedByName(*Variable))
        Node->ContentFlags |= ContainsUniqueState;
      for (const ArrayType *Array =
               Unit.Context.getAsArrayType(Variable->getType());
           Array && !Variable->getType()->getAs<TypedefType>();
           Array = Unit.Context.getAsArrayType(Array->getElementType()))
        if (const auto *VariableArray = dyn_cast<VariableArrayType>(Array))
          addCondition(Node, VariableArray->getSizeExpr());
      addVariable(Node, *Variable);
    }
  }

  void addDirective(SyntaxNode *Node, const OMPExecutableDirective &Directive) {
    if (Directive.isStandaloneDirective())
      return;
    // No probe can be inserted where OpenMP restricts the variables or
    // statements.
    const auto *DefaultClause = Directive.getSingleClause<OMPDefaultClause>();
    bool HasFixedForm =
        DefaultClause || isa<OMPAtomicDirective>(Directive) ||
        isOpenMPTargetExecutionDirective(Directive.getDirectiveKind());
    const auto *Loops = dyn_cast<OMPLoopBasedDirective>(&Directive);
    PendingCanonicalLoops = Loops ? Loops->getLoopsNumber() : 0;
    const Stmt *AssociatedStatement = Directive.getRawStmt();
    bool IsAtomic = isa<OMPAtomicDirective>(Directive);
    addNode(Node, AssociatedStatement,
            {IsAtomic && !isa<CompoundAssignOperator>(AssociatedStatement)
                 ? OpenMPReason
                 : nullptr,
             HasFixedForm, true})
        ->IsOperatorOnly = IsAtomic;
  }

  void addForLoop(SyntaxNode *Node, const ForStmt &For) {
    unsigned CanonicalLoopCount = std::exchange(PendingCanonicalLoops, 0);
    addNode(Node, For.getInit(), {nullptr, CanonicalLoopCount > 0});
    addNode(Node, For.getConditionVariableDeclStmt());
    if (!For.getConditionVariable())
      addCondition(Node, For.getCond(), CanonicalLoopCount > 0);
    if (CanonicalLoopCount && For.getCond())
      Node->Children.back()->IsOperatorOnly = true;
    addNode(Node, For.getInc(), {CanonicalLoopCount ? OpenMPReason : nullptr});
    PendingCanonicalLoops = CanonicalLoopCount ? CanonicalLoopCount - 1 : 0;
    // Nothing may come between collapsed loops.
    SyntaxNode *InnerNode = addStatement(Node, For.getBody());
    if (CanonicalLoopCount > 1)
      for (; InnerNode; InnerNode = InnerNode->getAs<CompoundStmt>() &&
                                            !InnerNode->Children.empty()
                                        ? InnerNode->Children.front()
                                        : nullptr)
        InnerNode->HasFixedForm = true;
    PendingCanonicalLoops = 0;
  }

  /// Adds the condition of an if, while or switch.
  template <class T> void addHeader(SyntaxNode *Node, const T &Statement) {
    if (Statement.getConditionVariable())
      addNode(Node, Statement.getConditionVariableDeclStmt());
    else
      addCondition(Node, Statement.getCond());
  }

  void addSubstatements(SyntaxNode *Node, const Stmt *Statement) {
    if (isa<CompoundStmt, CXXTryStmt, LabelStmt, AttributedStmt>(Statement)) {
      for (const Stmt *Child : Statement->children())
        addStatement(Node, Child);
    } else if (const auto *List = dyn_cast<DeclStmt>(Statement)) {
      addDeclarations(Node, *List);
    } else if (const auto *If = dyn_cast<IfStmt>(Statement)) {
      addNode(Node, If->getInit());
      if (If->isConstexpr())
        addNode(Node, If->getCond(), {CompileTimeReason});
      else
        addHeader(Node, *If);
      addStatement(Node, If->getThen());
      addStatement(Node, If->getElse());
    } else if (const auto *While = dyn_cast<WhileStmt>(Statement)) {
      addHeader(Node, *While);
      addStatement(Node, While->getBody());
    } else if (const auto *Switch = dyn_cast<SwitchStmt>(Statement)) {
      addNode(Node, Switch->getInit());
      addHeader(Node, *Switch);
      addStatement(Node, Switch->getBody());
    } else if (const auto *Do = dyn_cast<DoStmt>(Statement)) {
      addStatement(Node, Do->getBody());
      addCondition(Node, Do->getCond());
    } else if (const auto *For = dyn_cast<ForStmt>(Statement)) {
      addForLoop(Node, *For);
    } else if (const auto *RangeFor = dyn_cast<CXXForRangeStmt>(Statement)) {
      addNode(Node, RangeFor->getInit());
      addNode(Node, RangeFor->getRangeInit(),
              {nullptr, std::exchange(PendingCanonicalLoops, 0) > 0});
      addStatement(Node, RangeFor->getBody());
    } else if (const auto *Case = dyn_cast<SwitchCase>(Statement)) {
      addStatement(Node, Case->getSubStmt());
    } else if (const auto *Catch = dyn_cast<CXXCatchStmt>(Statement)) {
      addStatement(Node, Catch->getHandlerBlock());
    } else if (const auto *Return = dyn_cast<CoreturnStmt>(Statement)) {
      addNode(Node, Return->getOperand());
    } else if (const auto *Directive =
                   dyn_cast<OMPExecutableDirective>(Statement)) {
      addDirective(Node, *Directive);
    } else {
      addChildren(Node, isa<AsmStmt>(Statement)
                            ? "it is an operand of inline assembly"
                            : nullptr);
    }
  }

  /// Only a constant may be narrowed in list initialisation.
  void addElement(SyntaxNode *Node, const Expr *Element, bool IsTypeUnknown) {
    if (!Element)
      return;
    bool IsConverted =
        IsTypeUnknown ||
        !Unit.Context.hasSameUnqualifiedType(
            Element->getType(), Element->IgnoreImplicit()->getType());
    bool MayNarrow = Unit.Context.getLangOpts().CPlusPlus && IsConverted &&
                     !isa<InitListExpr>(Element) && mayBeConstant(Element);
    addNode(Node, Element,
            {MayNarrow ? "a constant that converts inside braces" : nullptr});
  }

  void addCall(SyntaxNode *Node, const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    unsigned BuiltinId = Callee ? Callee->getBuiltinID() : 0;
    if (Call.isUnevaluatedBuiltinCall(Unit.Context) ||
        llvm::is_contained({Builtin::BI__builtin_constant_p,
                            Builtin::BI__builtin_va_start,
                            Builtin::BI__builtin_assume},
                           BuiltinId))
      return addChildren(Node, UnevaluatedReason);
    if (Callee && Callee->isConsteval())
      return addChildren(Node, CompileTimeReason);
    // Intrinsics and fortified wrappers may require constant arguments.
    bool RequiresConstants =
        Callee &&
        ((BuiltinId &&
          !Unit.Context.BuiltinInfo.isPredefinedLibFunction(BuiltinId)) ||
         (Callee->hasAttr<AlwaysInlineAttr>() &&
          !Unit.Files.getFile(Callee->getLocation())));
    addNode(Node, Call.getCallee());
    for (const Expr *Argument : Call.arguments())
      addNode(Node, Argument,
              {RequiresConstants && mayBeConstant(Argument)
                   ? "an intrinsic's argument must stay constant"
                   : nullptr});
  }

  void addOperands(SyntaxNode *Node, const Expr *Expression) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(Expression)) {
      for (const LambdaCapture &Capture : Lambda->captures())
        if (Lambda->isInitCapture(&Capture))
          addNode(Node, cast<VarDecl>(Capture.getCapturedVar())->getInit());
    } else if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr,
                   SubstNonTypeTemplateParmExpr, OffsetOfExpr>(Expression)) {
      addChildren(Node, UnevaluatedReason);
    } else if (isa<ConstantExpr, ShuffleVectorExpr, EmbedExpr>(Expression)) {
      addChildren(Node, CompileTimeReason);
    } else if (const auto *Cast = dyn_cast<CastExpr>(Expression)) {
      bool IsNull = Cast->getCastKind() == CK_NullToPointer ||
                    Cast->getCastKind() == CK_NullToMemberPointer;
      addChildren(Node, IsNull ? "a null pointer constant" : nullptr);
    } else if (const auto *List = dyn_cast<InitListExpr>(Expression)) {
      if (llvm::ArrayRef<Expr *> Initializers = List->inits();
          std::ranges::adjacent_find(Initializers, [](Expr *Lhs, Expr *Rhs) {
            return Lhs == Rhs && Lhs && !isa<ImplicitValueInitExpr>(Lhs);
          }) != Initializers.end())
        return addChildren(Node, "one value fills a range of elements");
      for (const Expr *Element : List->inits())
        addElement(Node, Element,
                   List->getType()->isVoidType() || List->isTypeDependent());
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Expression);
               Construct && Construct->isListInitialization()) {
      for (const Expr *Argument : Construct->arguments())
        addElement(Node, Argument, false);
    } else if (const auto *DesignatedInit =
                   dyn_cast<DesignatedInitExpr>(Expression)) {
      addNode(Node, DesignatedInit->getInit());
    } else if (const auto *Call = dyn_cast<CallExpr>(Expression)) {
      addCall(Node, *Call);
    } else if (const auto *Atomic = dyn_cast<AtomicExpr>(Expression)) {
      for (const Stmt *Operand : Atomic->children())
        addCondition(Node, cast<Expr>(Operand));
    } else if (const auto *GenericSelection =
                   dyn_cast<GenericSelectionExpr>(Expression)) {
      if (!GenericSelection->isResultDependent())
        addNode(Node, GenericSelection->getResultExpr());
    } else if (const auto *ChooseExpression =
                   dyn_cast<ChooseExpr>(Expression)) {
      if (!ChooseExpression->isConditionDependent())
        addNode(Node, ChooseExpression->getChosenSubExpr());
    } else if (const auto *RewrittenOperator =
                   dyn_cast<CXXRewrittenBinaryOperator>(Expression)) {
      addNode(Node, RewrittenOperator->getLHS());
      addNode(Node, RewrittenOperator->getRHS());
    } else if (const auto *Suspend =
                   dyn_cast<CoroutineSuspendExpr>(Expression)) {
      addNode(Node, Suspend->getOperand());
    } else if (const auto *PseudoObject =
                   dyn_cast<PseudoObjectExpr>(Expression)) {
      addNode(Node, PseudoObject->getSyntacticForm());
    } else if (const auto *Conditional =
                   dyn_cast<ConditionalOperator>(Expression)) {
      addCondition(Node, Conditional->getCond());
      addNode(Node, Conditional->getTrueExpr());
      addNode(Node, Conditional->getFalseExpr());
    } else if (const auto *LogicalOperation =
                   dyn_cast<BinaryOperator>(Expression);
               LogicalOperation && LogicalOperation->isLogicalOp()) {
      addCondition(Node, LogicalOperation->getLHS());
      addCondition(Node, LogicalOperation->getRHS());
    } else if (const auto *NewExpression = dyn_cast<CXXNewExpr>(Expression)) {
      // If the array size is not constant, a braced list requires the elements
      // to have a default constructor.
      for (const Stmt *Child : NewExpression->children())
        addNode(Node, Child,
                {NewExpression->isArray() &&
                         Child == *NewExpression->getArraySize() &&
                         isa_and_nonnull<InitListExpr>(
                             NewExpression->getInitializer())
                     ? "an array bound must stay constant"
                     : nullptr});
    } else if (const auto *Block = dyn_cast<StmtExpr>(Expression)) {
      addStatement(Node, Block->getSubStmt());
    } else {
      addChildren(Node);
    }
  }

  unsigned computeContentFlags(const Stmt *Statement) const {
    if (isa<LambdaExpr>(Statement))
      return ContainsLambda | ContainsUniqueState;
    if (isa<LabelStmt, SwitchCase>(Statement))
      return isa<LabelStmt>(Statement) ? ContainsGotoLabel : ContainsCaseLabel;
    if (isa<CoroutineSuspendExpr, DependentCoawaitExpr>(Statement))
      return ContainsSuspension | ContainsUniqueState;
    if (isa<CompoundLiteralExpr>(Statement))
      return ContainsCompoundLiteral;
    if (isa<OMPExecutableDirective>(Statement))
      return ContainsOpenMPDirective;
    if (const auto *Assembly = dyn_cast<GCCAsmStmt>(Statement))
      // A label in its text may be defined only once.
      return ContainsAssembly |
             (Assembly->isAsmGoto() ||
                      llvm::StringRef(Assembly->generateAsmString(Unit.Context))
                          .contains(':')
                  ? ContainsUniqueState
                  : 0U);
    if (const auto *Call = dyn_cast<CallExpr>(Statement))
      if (const FunctionDecl *Callee = Call->getDirectCallee();
          Callee && Callee->hasAttr<ReturnsTwiceAttr>())
        return ContainsSuspension | ContainsUniqueState;
    return 0;
  }

  SyntaxTree &Unit;
  CodeBody &Owner;
  const char *BodySkipReason = nullptr;
  /// How many of the next nested loops belong to an OpenMP directive.
  unsigned PendingCanonicalLoops = 0;
};

CodeBody &SyntaxTree::addBody(const NamedDecl &Decl, LexedFile &File,
                              bool IsInstance) {
  CodeBody &Body = Bodies.emplace_back(
      CodeBody{&Decl, dyn_cast<FunctionDecl>(&Decl), &File});
  Body.IsInstance = IsInstance;
  NodeBuilder Builder(*this, Body);
  if (Body.Function)
    Builder.addFunction(*Body.Function);
  else if (const auto *Variable = dyn_cast<VarDecl>(&Decl))
    Builder.addVariable(nullptr, *Variable);
  else
    Builder.addNode(nullptr, cast<FieldDecl>(Decl).getInClassInitializer());
  return Body;
}

} // namespace fire
