#include "faults/Settings.h"

#include "faults/Catalogue.h"
#include "faults/FaultId.h"
#include "support/Text.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <set>

namespace fire {
namespace {

/// One value of a parameter.
struct ParameterValue {
  FireNumber Number;
  std::string Text;
  bool IsInteger = true;
};

} // namespace

/// Returns the values of \p Parameter in \p FaultRule, or its default.
static std::vector<Yaml> getParameterNodes(const Rule &FaultRule,
                                           const FireModel &Model,
                                           const FireParameter &Parameter) {
  if (const Yaml *ParameterNode = FaultRule.Source.findEntry(Parameter.Name)) {
    if (ParameterNode->NodeKind == Yaml::Kind::Null &&
        ParameterNode->Scalar == "null")
      return {{Yaml::Kind::Scalar, ParameterNode->Location, Parameter.Name,
               "null"}};
    if (ParameterNode->getList().empty())
      ParameterNode->rejectValue(fmt::format(
          "'{}' is empty; expected at least one value", Parameter.Name));
    return ParameterNode->getList();
  }
  if (!Parameter.Default)
    FaultRule.Source.rejectValue(
        fmt::format("model '{}' requires the parameter '{}', which has no "
                    "default; set it in a fault file",
                    Model.Name, Parameter.Name));
  return {{Yaml::Kind::Scalar, FaultRule.Source.Location, Parameter.Name,
           Parameter.Default}};
}

static ParameterValue readNumber(const Yaml &ValueNode) {
  std::string Text = toLowerCase(ValueNode.getString());
  if (Text == "true" || Text == "false" || Text == "null")
    return {{Text == "true", Text == "true" ? 1.0 : 0.0}, Text};
  bool IsNegative = Text.starts_with('-');
  std::string_view Digits = Text;
  Digits.remove_prefix(IsNegative || Text.starts_with('+'));
  bool IsHex = Digits.starts_with("0x");
  uint64_t Magnitude = 0;
  auto [End, ParseError] =
      std::from_chars(Digits.begin() + (IsHex ? 2 : 0), Digits.end(), Magnitude,
                      IsHex ? 16 : 10);
  if (ParseError == std::errc() && End == Digits.end())
    return {{static_cast<int64_t>(IsNegative ? -Magnitude : Magnitude),
             IsNegative ? -static_cast<double>(Magnitude)
                        : static_cast<double>(Magnitude)},
            Text};
  double RealValue = ValueNode.getNumber();
  bool IsInteger =
      std::abs(RealValue) < 0x1p63 && RealValue == std::trunc(RealValue);
  return {{IsInteger ? static_cast<int64_t>(RealValue) : 0, RealValue},
          Text,
          IsInteger};
}

static ParameterValue makeIntegerValue(int64_t Number, std::string Text = "") {
  return {{Number, static_cast<double>(Number)},
          Text.empty() ? std::to_string(Number) : std::move(Text)};
}

static std::vector<ParameterValue> readErrors(const Yaml &ValueNode,
                                              const CallInfo *Call) {
  std::string Keyword = toLowerCase(ValueNode.getString());
  std::vector<std::string> Names = {ValueNode.getString()};
  if (Keyword == "each" || Keyword == "usual") {
    if (!Call || Call->Errors.empty())
      return {makeIntegerValue(0)};
    Names.assign(Call->Errors.begin(), Keyword == "each"
                                           ? Call->Errors.end()
                                           : Call->Errors.begin() + 1);
  }
  std::vector<ParameterValue> Values;
  Values.reserve(Names.size());
  for (const std::string &Name : Names)
    Values.push_back(makeIntegerValue(
        ValueNode.runWithLocation([&] { return parseErrorNumber(Name); }),
        Name));
  return Values;
}

static std::vector<ParameterValue> readValues(const Yaml &ValueNode,
                                              const FireParameter &Parameter,
                                              unsigned Width,
                                              const CallInfo *Call) {
  std::string Keyword = toLowerCase(ValueNode.getString());
  std::vector<ParameterValue> Values;
  switch (Parameter.Type) {
  case FireErrno:
    return readErrors(ValueNode, Call);
  case FireDuration:
    return {makeIntegerValue(ValueNode.getDuration().count(), Keyword)};
  case FireChoice: {
    std::vector<std::string> Choices = splitList(Parameter.Choices);
    for (size_t I = 0; I < Choices.size(); ++I)
      if (Keyword == "each" || ValueNode.getChoice(Choices) == Choices[I])
        Values.push_back(makeIntegerValue(static_cast<int64_t>(I), Choices[I]));
    return Values;
  }
  case FireBitIndex:
  case FireBitCount:
  case FireLength:
    if (Keyword == "half" && Parameter.Type == FireLength)
      return {makeIntegerValue(-1, Keyword)};
    if (Keyword == "each" && Parameter.Type == FireBitIndex) {
      for (unsigned Bit = 0; Bit < Width; ++Bit)
        Values.push_back(makeIntegerValue(Bit));
      return Values;
    }
    if (int MinValue = Parameter.Type == FireBitCount;
        ValueNode.getInteger() < MinValue)
      ValueNode.rejectValue(fmt::format("'{}' must be at least {}, but is {}",
                                        Parameter.Name, MinValue,
                                        ValueNode.getInteger()));
    return {makeIntegerValue(ValueNode.getInteger())};
  default:
    return {readNumber(ValueNode)};
  }
}

void checkParameters(const Rule &FaultRule) {
  for (const std::string &Name : FaultRule.Models)
    if (const FireModel *Model = fireFindModel(Name.c_str()))
      for (const FireParameter &Parameter : Model->Parameters)
        if (Parameter.Name)
          for (const Yaml &ValueNode :
               getParameterNodes(FaultRule, *Model, Parameter))
            readValues(ValueNode, Parameter, 0, nullptr);
}

/// Returns why \p Value is invalid for \p Type, or an empty string.
static std::string getValueMismatchReason(const ParameterValue &Value,
                                          const FireParameter &Parameter,
                                          const ValueType &Type) {
  if ((Parameter.Type == FireBitIndex && Value.Number.Integer >= Type.Width) ||
      (Parameter.Type == FireBitCount && Value.Number.Integer > Type.Width))
    return fmt::format("{} {} is out of range for a type of {} bits",
                       Parameter.Name, Value.Text, Type.Width);
  if ((Parameter.Type != FireValueOfType && Parameter.Type != FireAddend) ||
      (Type.Kinds & FireReal))
    return "";
  if (!Value.IsInteger)
    return fmt::format("{} is not an integer", Value.Text);
  // Hexadecimal denotes a bit pattern, and -1 conventionally means all ones.
  bool IsSigned = Type.Kinds == FireSigned &&
                  Parameter.Type == FireValueOfType &&
                  !Value.Text.starts_with("0x");
  long double Limit = std::ldexp(1.0L, static_cast<int>(Type.Width) - IsSigned);
  long double ExactValue = Value.Number.Real < 0
                               ? static_cast<long double>(Value.Number.Integer)
                               : static_cast<uint64_t>(Value.Number.Integer);
  if (ExactValue >= Limit || ExactValue < -Limit)
    return fmt::format("{} is out of range for a type of {} bits", Value.Text,
                       Type.Width);
  return "";
}

/// Removes settings that are equivalent to an earlier one, such as `min` and
/// `zero` for an unsigned type.
static void removeEquivalentSettings(std::vector<ModelSetting> &Settings,
                                     const FireModel &Model,
                                     const ValueType &Type) {
  unsigned Kind = Type.Kinds & FireScalars;
  if (Model.Role != FireChanges || !(Model.SupportedKinds & FireScalars) ||
      !std::has_single_bit(Kind))
    return;
  std::set<std::pair<uint64_t, uint64_t>> ResultPairs;
  std::erase_if(Settings, [&](const ModelSetting &Setting) {
    FireFault Fault{};
    std::ranges::copy(Setting.Parameters, Fault.Parameters);
    if (!Type.Bounds.empty())
      std::tie(Fault.EnumMin, Fault.EnumMax) =
          std::pair(Type.Bounds[0], Type.Bounds[1]);
    auto ComputeResult = [&](uint64_t Bits) {
      FireInjection TestInjection{&Fault, 0, Kind, Type.Width, Bits};
      fireApplyModel(&Model, &TestInjection);
      return TestInjection.Bits;
    };
    return !ResultPairs
                .emplace(ComputeResult(0),
                         ComputeResult(UINT64_MAX >> (64 - Type.Width)))
                .second;
  });
}

static std::string getModelMismatchReason(const FireModel &Model,
                                          const Site &FaultSite) {
  if (!(Model.SupportedKinds & FaultSite.Type.Kinds))
    return "the model requires " + describeKinds(Model.SupportedKinds);
  if (Model.Role == FireThrows && !(FaultSite.Traits & CanThrow))
    return "the model requires C++ with exceptions";
  if (Model.Role == FireShortens && !(FaultSite.Traits & CanShorten))
    return "the call has no count argument";
  return "";
}

std::vector<ModelSetting> computeModelSettings(const Rule &FaultRule,
                                               const FireModel &Model,
                                               const Site &FaultSite,
                                               const CallInfo *Call,
                                               std::string &MismatchReason) {
  if (MismatchReason = getModelMismatchReason(Model, FaultSite);
      !MismatchReason.empty())
    return {};
  std::vector<ModelSetting> Settings(1);
  for (size_t Index = 0; Index < 2 && Model.Parameters[Index].Name; ++Index) {
    const FireParameter &Parameter = Model.Parameters[Index];
    std::vector<ModelSetting> ExtendedSettings;
    for (const Yaml &ValueNode : getParameterNodes(FaultRule, Model, Parameter))
      for (const ParameterValue &Value :
           readValues(ValueNode, Parameter, FaultSite.Type.Width, Call)) {
        if (MismatchReason =
                getValueMismatchReason(Value, Parameter, FaultSite.Type);
            !MismatchReason.empty())
          return {};
        for (ModelSetting Setting : Settings) {
          Setting.Parameters[Index] = Value.Number;
          Setting.Description +=
              formatParameterNotation(Parameter.Name, Value.Text);
          ExtendedSettings.push_back(std::move(Setting));
        }
      }
    Settings = std::move(ExtendedSettings);
  }
  if (Model.Role == FireFails)
    for (ModelSetting &Setting : Settings)
      Setting.Parameters[1].Integer =
          Call->ErrorConvention == CallInfo::ErrorReporting::ReturnsErrorNumber
              ? std::exchange(Setting.Parameters[0].Integer, 0)
              : Call->FailureResult;
  if (Model.Parameters[0].Type == FireChoice)
    removeEquivalentSettings(Settings, Model, FaultSite.Type);
  return Settings;
}

} // namespace fire
