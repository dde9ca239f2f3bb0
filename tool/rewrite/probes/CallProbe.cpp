// The call probe: makes one call of a library function fail.
#include "core/Model.h"
#include "rewrite/ast/Stages.h"
#include "rewrite/probes/Values.h"

#include <fmt/core.h>

using namespace clang;

namespace fire {

static const CallInfo *findCallInfo(const SyntaxTree &Unit,
                                    const SyntaxNode &Node) {
  const std::vector<CallInfo> &Calls = Unit.Files.Options.Calls;
  if (const auto *NewExpression = Node.getAs<CXXNewExpr>()) {
    const FunctionDecl *Allocator = NewExpression->getOperatorNew();
    return Allocator && !Allocator->isReservedGlobalPlacementOperator() &&
                   (NewExpression->shouldNullCheckAllocation() ||
                    canThrow(Unit))
               ? findCall(Calls, "new")
               : nullptr;
  }
  const auto *Call = Node.getAs<CallExpr>();
  const auto *Callee =
      Call ? dyn_cast_or_null<NamedDecl>(Call->getCalleeDecl()) : nullptr;
  if (!Callee || !Callee->getIdentifier() || Call->isTypeDependent() ||
      !Call->getType()->isScalarType() || !Call->isPRValue())
    return nullptr;
  const CallInfo *Info = findCall(Calls, Callee->getName());
  if (!Info || Info->Group == "own")
    return Info;
  // Ignore a project function that has a library function's name, such as
  // `read`.
  const auto *Function = dyn_cast<FunctionDecl>(Callee);
  return Function && Function->isExternC() &&
                 (Function->getBuiltinID() ||
                  !Unit.Files.getFile(Function->getFirstDecl()->getLocation()))
             ? Info
             : nullptr;
}

static std::optional<std::string> copyExpressionText(const SyntaxTree &Unit,
                                                     const SyntaxNode &Node,
                                                     const Expr *Expression) {
  std::optional<Range> Extent =
      Unit.Files.getRange(*Node.Owner->File, Expression->getSourceRange());
  return Extent ? copyText(*Node.Owner->File, *Extent) : std::nullopt;
}

/// Returns the runtime argument for the stream whose error flag a failure sets.
static std::string formatStream(const SyntaxTree &Unit, const SyntaxNode &Node,
                                const CallInfo &Info) {
  if (Info.StreamArgument == CallInfo::StandardOutput)
    return "(void*)1";
  const auto *Call = Node.getAs<CallExpr>();
  if (Info.StreamArgument == CallInfo::NoArgument ||
      Info.StreamArgument >= static_cast<int>(Call->getNumArgs()))
    return "0";
  const Expr *Stream = Call->getArg(Info.StreamArgument);
  return Stream->HasSideEffects(Unit.Context)
             ? "0"
             : copyExpressionText(Unit, Node, Stream).value_or("0");
}

/// Returns the text of the switch that precedes the call. The side effects of
/// the arguments are preserved.
static std::optional<std::string> formatFailurePrefix(const SyntaxTree &Unit,
                                                      const SyntaxNode &Node,
                                                      const CallInfo &Info) {
  int DefaultErrno =
      Info.Errors.empty() ? 0 : parseErrorNumber(Info.Errors.front());
  bool IsStreamClosed = Info.RunsOnFailure ||
                        Info.StreamEffect == CallInfo::StreamFailure::Closes;
  std::string FailureCall = fmt::format(
      "__FIRE_FAIL(" FIRE_SLOT ",{},{},{})",
      IsStreamClosed ? "0" : formatStream(Unit, Node, Info),
      Info.ErrorConvention == CallInfo::ErrorReporting::ReturnsErrorNumber
          ? DefaultErrno
          : Info.FailureResult,
      DefaultErrno);
  if (const auto *NewExpression = Node.getAs<CXXNewExpr>())
    return fmt::format(
        "(" FIRE_HIT "&&({},{}true)?0:", FailureCall,
        NewExpression->shouldNullCheckAllocation() ? "" : "__FIRE_NO_MEMORY,");
  std::optional<std::string> CallText =
      copyExpressionText(Unit, Node, Node.getAs<Expr>());
  if (!CallText || Node.ContentFlags & (ContainsLambda | ContainsLabel))
    return std::nullopt;
  std::string SideEffects;
  if (Info.StreamEffect != CallInfo::StreamFailure::SetsError)
    SideEffects =
        fmt::format("__fire_discard({},{:d}),", formatStream(Unit, Node, Info),
                    Info.StreamEffect == CallInfo::StreamFailure::Closes);
  if (Info.RunsOnFailure)
    SideEffects += fmt::format("(void)({}),", *CallText);
  for (const Expr *Argument : Node.getAs<CallExpr>()->arguments())
    if (!Info.RunsOnFailure && Argument->HasSideEffects(Unit.Context)) {
      std::optional<std::string> ArgumentText =
          copyExpressionText(Unit, Node, Argument);
      if (!ArgumentText)
        return std::nullopt;
      SideEffects += fmt::format("(void)({}),", *ArgumentText);
    }
  return fmt::format("(" FIRE_HIT "?({}(__typeof__({})){}):", SideEffects,
                     *CallText, FailureCall);
}

static const char *addCallOccurrence(const SyntaxTree &Unit,
                                     const SyntaxNode &Node, unsigned UseCount,
                                     CodeBody &Body) {
  const CallInfo &Info = *findCallInfo(Unit, Node);
  if (const char *Reason = getWrapSkipReason(Unit, Node, UseCount))
    return Reason;
  std::optional<std::string> FailurePrefix =
      formatFailurePrefix(Unit, Node, Info);
  if (!FailurePrefix)
    return "its text cannot be duplicated";
  SiteOccurrence Occurrence =
      makeOccurrence(Body, SiteKind::Call, *Unit.getRange(Node));
  Occurrence.SiteInfo.Name = Info.Name;
  Occurrence.SiteInfo.Traits |= canThrow(Unit) ? CanThrow : 0U;
  Occurrence.SiteInfo.Type = {"a call", FireCall};
  Occurrence.Probes = {
      makeThrowProbe(Occurrence.Extent, computeDepth(Node, ProbeLayer::Throw)),
      {Occurrence.Extent, *FailurePrefix, ")",
       computeDepth(Node, ProbeLayer::Value)}};
  const auto *Call = Node.getAs<CallExpr>();
  const SyntaxNode *CountArgument =
      Info.CountArgument != CallInfo::NoArgument &&
              Info.CountArgument < static_cast<int>(Call->getNumArgs())
          ? Node.findNode(Call->getArg(Info.CountArgument))
          : nullptr;
  if (CountArgument && !getWrapSkipReason(Unit, *CountArgument, UseCount)) {
    Occurrence.SiteInfo.Traits |= CanShorten;
    Occurrence.Probes.push_back(
        {*Unit.getRange(*CountArgument),
         fmt::format(" __FIRE_SHORTEN(" FIRE_SLOT ",{})",
                     formatStream(Unit, Node, Info)),
         "))", computeDepth(*CountArgument), false, FeatureShortCount});
  }
  Body.Info.Occurrences.push_back(std::move(Occurrence));
  return nullptr;
}

void addCallProbes(const SyntaxTree &Unit, CodeBody &Body) {
  for (const auto &Group :
       groupNodesByRange(Unit, Body, [&](const SyntaxNode &Node) {
         return findCallInfo(Unit, Node) != nullptr;
       }))
    if (const char *Reason =
            addCallOccurrence(Unit, *Group.front(), Group.size(), Body))
      skipNode(Unit, *Group.front(), "call", Reason);
}

} // namespace fire
