#include "rewrite/emit/CloneWrapper.h"

#include <fmt/format.h>

namespace fire {

/// Only a helper's name is guaranteed not to be a macro call.
static std::string formatName(const char *Prefix, const Outline &OutlineInfo) {
  return OutlineInfo.PlainSpecifier.empty()
             ? fmt::format("__FIRE_NAME({},{})", Prefix, OutlineInfo.Name)
             : Prefix + OutlineInfo.Name;
}

static std::string formatProbedSignature(const Outline &OutlineInfo) {
  return fmt::format("__FIRE_PROBED({}) {}{}", OutlineInfo.ReturnType,
                     formatName(ProbedPrefix, OutlineInfo),
                     OutlineInfo.Parameters);
}

static std::string formatPlainSignature(const Outline &OutlineInfo) {
  return fmt::format("{}({}) {}{}{}", OutlineInfo.PlainSpecifier,
                     OutlineInfo.ReturnType, PlainPrefix, OutlineInfo.Name,
                     OutlineInfo.Parameters);
}

std::string formatIncludeGuard(const std::string &Macro,
                               const std::string &Lines) {
  // The second test is a use, for -Wunused-macros.
  return fmt::format(
      "#ifndef {0}\n#define {0}\n#ifdef {0}\n{1}#endif\n#endif\n", Macro,
      Lines);
}

std::string formatDeclarations(const Outline &OutlineInfo) {
  std::string PlainDeclaration =
      formatPlainSignature(OutlineInfo) + ";\n" +
      formatIncludeGuard("__fire_has_" + OutlineInfo.Name);
  return fmt::format("__FIRE_PUSH_WARNINGS {};{} __FIRE_POP_WARNINGS ",
                     formatProbedSignature(OutlineInfo),
                     OutlineInfo.PlainSpecifier.empty() ? ""
                                                        : PlainDeclaration);
}

std::string formatHelperFallback(const Outline &Helper) {
  return fmt::format("\n#ifndef __fire_has_{1}\n#define {0}{1} {1}\n#endif\n",
                     PlainPrefix, Helper.Name);
}

/// Closes the original function early; its closing brace then ends the last
/// copy.
static CloneWrapper formatOutlinedWrapper(const Outline &OutlineInfo,
                                          const std::string &GuardCondition) {
  auto FormatTailCall = [&](const char *Prefix) {
    return OutlineInfo.ReturnType == "void"
               ? fmt::format("{{{}({});return;}}",
                             formatName(Prefix, OutlineInfo),
                             OutlineInfo.Arguments)
               : fmt::format("return {}({});", formatName(Prefix, OutlineInfo),
                             OutlineInfo.Arguments);
  };
  CloneWrapper Wrapper{
      fmt::format("__FIRE_PUSH_WARNINGS if({}){}__FIRE_POP_WARNINGS{{",
                  GuardCondition, FormatTailCall(ProbedPrefix)),
      fmt::format("}}}}__FIRE_PUSH_WARNINGS {}{{",
                  formatProbedSignature(OutlineInfo)),
      "}__FIRE_POP_WARNINGS"};
  if (!OutlineInfo.PlainSpecifier.empty()) {
    Wrapper.Prefix = fmt::format(
        "__FIRE_PUSH_WARNINGS if({}){}{}}}{}{{__FIRE_POP_WARNINGS{{",
        GuardCondition, FormatTailCall(ProbedPrefix),
        FormatTailCall(PlainPrefix), formatPlainSignature(OutlineInfo));
    // Other instrumented copies call a large helper's instrumented copy
    // directly.
    if (OutlineInfo.IsLarge)
      Wrapper.Separator +=
          fmt::format("if(!{}){}", GuardCondition, FormatTailCall(""));
  }
  Wrapper.Separator += '{';
  return Wrapper;
}

static CloneWrapper formatBaseWrapper(const CloneRegion &Region,
                                      const Outline &OutlineInfo,
                                      const std::string &GuardCondition) {
  std::string Prefix = fmt::format("{{if(!{}){{", GuardCondition);
  if (!Region.IsEntireBody || OutlineInfo.ReturnType.empty())
    return {Prefix, "}else{__FIRE_PUSH_WARNINGS{", "}__FIRE_POP_WARNINGS}}"};
  if (!OutlineInfo.Name.empty())
    return formatOutlinedWrapper(OutlineInfo, GuardCondition);
  return {Prefix,
          fmt::format("}}else{{__FIRE_PUSH_WARNINGS __FIRE_LAMBDA({},{},{}){{",
                      OutlineInfo.ReturnType == "void" ? "" : "return",
                      OutlineInfo.Parameters, OutlineInfo.ReturnType),
          fmt::format("}}__FIRE_CALL(({}))__FIRE_POP_WARNINGS}}}}",
                      OutlineInfo.Arguments)};
}

CloneWrapper formatCloneWrapper(const CloneRegion &Region,
                                const Outline &OutlineInfo,
                                const std::string &GuardCondition) {
  CloneWrapper Wrapper = formatBaseWrapper(Region, OutlineInfo, GuardCondition);
  if (!Region.Labels.empty())
    Wrapper.Separator +=
        fmt::format("__label__ {};", fmt::join(Region.Labels, ","));
  for (const std::string &Label : Region.BranchLabels) {
    Wrapper.Separator += fmt::format("\n#define {0} __fire_{0}\n", Label);
    Wrapper.Suffix.insert(0, fmt::format("\n#undef {}\n", Label));
  }
  return Wrapper;
}

} // namespace fire
