#include "rewrite/mutation/Matchers.h"

#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace fire {

static void serialiseRegion(Mutator &M, const SyntaxNode &N,
                            const OMPExecutableDirective &Region) {
  if (!isOpenMPParallelDirective(Region.getDirectiveKind()))
    return;
  std::optional<Range> RegionRange = M.Unit.getStatementRange(N);
  if (!RegionRange)
    return M.skipMutant(N, MacroBodyReason);
  unsigned End = M.CurrentFile->getDirectives(*RegionRange).front().Extent.End;
  Edit ClauseEdit{End, End, " num_threads(1)"};
  if (const auto *NumThreadsClause =
          Region.getSingleClause<OMPNumThreadsClause>())
    ClauseEdit = {M.Unit.Files.getOffset(NumThreadsClause->getBeginLoc()),
                  M.Unit.Files.getOffset(NumThreadsClause->getEndLoc()) + 1,
                  "num_threads(1)"};
  M.addMutant(N, {{ClauseEdit}});
}

/// Returns the source text of an lvalue for the thread that statement \p N
/// starts, or an empty string.
static std::string getStartedThread(const Mutator &M, const SyntaxNode &N,
                                    llvm::StringRef &ClassName) {
  auto StartsThread = [&](const Expr *Expression) {
    Expression = getWrittenExpression(Expression);
    if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Expression))
      Expression = Cast->getSubExpr()->IgnoreImplicit();
    const auto *Construct = dyn_cast<CXXConstructExpr>(Expression);
    ClassName = getStandardClassName(Expression->getType());
    return Construct && (ClassName == "thread" || ClassName == "jthread") &&
           Construct->getNumArgs() &&
           !Construct->getConstructor()->isCopyOrMoveConstructor();
  };
  if (const auto *DeclStatement = N.getAs<DeclStmt>()) {
    const auto *Variable =
        DeclStatement->isSingleDecl()
            ? dyn_cast<VarDecl>(DeclStatement->getSingleDecl())
            : nullptr;
    return Variable && Variable->hasLocalStorage() && Variable->getInit() &&
                   !Variable->getType().isConstQualified() &&
                   StartsThread(Variable->getInit()->IgnoreImplicit())
               ? Variable->getName().str()
               : "";
  }
  if (std::optional<BinaryOperation> Operation = getBinaryOperation(N);
      Operation && Operation->Opcode == BO_Assign &&
      StartsThread(Operation->Rhs))
    return M.getText(Operation->Lhs);
  const auto *Call = N.getAs<CXXMemberCallExpr>();
  if (!Call ||
      !llvm::is_contained({"emplace_back", "push_back"}, getCalleeName(N)) ||
      !Call->getNumArgs())
    return "";
  const auto *Container = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Call->getObjectType()->getAsCXXRecordDecl());
  if (!Container || getStandardClassName(Call->getObjectType()).empty())
    return "";
  ClassName = getStandardClassName(Container->getTemplateArgs()[0].getAsType());
  const auto *Member = cast<MemberExpr>(Call->getCallee()->IgnoreParens());
  return ClassName == "thread" || ClassName == "jthread"
             ? M.getText(Member->getBase()) +
                   (Member->isArrow() ? "->back()" : ".back()")
             : "";
}

/// Joins the thread immediately and replaces it with a no-op thread, so that
/// the program's later join remains valid.
static void joinThreadImmediately(Mutator &M, const SyntaxNode &N) {
  const SyntaxNode *Statement = getStatement(N);
  llvm::StringRef ClassName;
  std::string Thread = Statement ? getStartedThread(M, N, ClassName) : "";
  if (Thread.empty())
    return;
  std::string JoinText = fmt::format("{0}.join(); {0} = std::{1}([] {{}})",
                                     Thread, ClassName.str());
  MutantSpec Mutation{
      {M.insertAfterStatement(*Statement, " " + JoinText + ";")},
      {{Statement, SwitchKind::InsertAfter, JoinText}}};
  if (!Statement->Parent->getAs<CompoundStmt>())
    Mutation.Edits = {
        M.insertBefore(Statement->Ast, "{ "),
        M.insertAfterStatement(*Statement, " " + JoinText + "; }")};
  M.addMutant(N, std::move(Mutation));
}

/// Runs the thread function in the caller. The new thread only passes the
/// result to pthread_join.
static void callThreadFunctionDirectly(Mutator &M, const SyntaxNode &N,
                                       const CallExpr &CreateCall) {
  for (const CodeBody *ThreadBody : getThreadBodies(M, N))
    if (llvm::any_of(ThreadBody->Nodes, [](const SyntaxNode *Descendant) {
          return isCallTo(*Descendant, {"pthread_exit"});
        }))
      return M.skipMutant(N, "the thread function calls pthread_exit");
  M.addMutant(
      N,
      {{M.replaceText(CreateCall.getArg(2), "(void *(*)(void *))pthread_exit"),
        M.replaceText(CreateCall.getArg(3),
                      fmt::format("{}({})",
                                  formatOperand(M, CreateCall.getArg(2)),
                                  M.getText(CreateCall.getArg(3))))}});
}

static void serialiseCall(Mutator &M, const SyntaxNode &N,
                          const CallExpr &Call) {
  std::string FirstArgumentType =
      Call.getNumArgs()
          ? getTypeName(Call.getArg(0)->getType().getCanonicalType(), M.Context)
          : "";
  bool IsStandard =
      Call.getDirectCallee() && Call.getDirectCallee()->isInStdNamespace();
  if (isCallTo(N, {"pthread_create"}) && Call.getNumArgs() == 4)
    callThreadFunctionDirectly(M, N, Call);
  else if (IsStandard && isCallTo(N, {"async"}))
    M.addMutant(
        N, {{FirstArgumentType.ends_with("launch")
                 ? M.replaceText(Call.getArg(0), "std::launch::deferred")
                 : M.insertBefore(Call.getArg(0), "std::launch::deferred, ")}});
  else if (IsStandard &&
           FirstArgumentType.find("execution::") != std::string::npos &&
           FirstArgumentType.find("::parallel_") != std::string::npos)
    M.addMutant(N, {{M.replaceText(Call.getArg(0), "std::execution::seq")}});
  else if (getCalleeName(N) == "hardware_concurrency" ||
           isCallTo(
               N, {"omp_get_max_threads", "omp_get_num_procs", "get_nprocs"}) ||
           (isCallTo(N, {"sysconf"}) &&
            M.getText(&Call).find("_SC_NPROCESSORS") != std::string::npos))
    replaceByConstant(M, N, &Call, 1);
}

FIRE_MUTANT("mono", "resource",
            "Runs parallel work on one thread: OpenMP regions, `std::thread`, "
            "`std::jthread`, `std::async`, pthreads, parallel algorithms, and "
            "the core count.") {
  if (const auto *Region = N.getAs<OMPExecutableDirective>())
    return serialiseRegion(M, N, *Region);
  joinThreadImmediately(M, N);
  if (const auto *Call = N.getAs<CallExpr>())
    serialiseCall(M, N, *Call);
}

} // namespace fire
