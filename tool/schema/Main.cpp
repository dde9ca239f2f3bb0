// write-schema IN.yaml OUT.json: a build step that converts a YAML source to a
// JSON Schema, and inserts the catalogue's entries.
#include "faults/Calls.h"
#include "faults/Catalogue.h"
#include "support/Text.h"

#include <nlohmann/json.hpp>

#include <cstring>
#include <set>

namespace fire {
namespace {

using Json = nlohmann::ordered_json;

Json makeReference(const std::string &Name) {
  return {{"$ref", "#/definitions/" + Name}};
}

Json makeAnyOf(const Json &Choices) { return {{"anyOf", Choices}}; }

Json makeItemOrList(const Json &ItemSchema) {
  return makeAnyOf(
      Json::array({ItemSchema, {{"type", "array"}, {"items", ItemSchema}}}));
}

/// Yaml scalars are untyped, so text that parses as a number or boolean is
/// converted to one.
Json convertScalar(const std::string &Text) {
  Json ParsedValue = Json::parse(Text, nullptr, false);
  return ParsedValue.is_number() || ParsedValue.is_boolean() ? ParsedValue
                                                             : Json(Text);
}

Json makeDescribedConstant(const Json &Name, const std::string &Help) {
  return {{"const", Name}, {"description", Help}};
}

Json makeMutantSchema() {
  Json Names = Json::array();
  std::map<std::string, std::string> Groups;
  for (const MutantInfo &Mutant : getMutants()) {
    Names.push_back(makeDescribedConstant(Mutant.Name, Mutant.Help));
    for (const std::string &Group : Mutant.Groups)
      Groups[Group] += ' ' + Mutant.Name;
  }
  for (const auto &[Group, Members] : Groups)
    Names.push_back(makeDescribedConstant(Group, "Expands to:" + Members));
  return makeAnyOf(Names);
}

Json makeFaultModelSchema() {
  // YAML parses the model name `null` as a null node.
  Json Names = Json::array({{{"type", "null"}}});
  for (const FireModel *Model : getFaultModels())
    Names.push_back(makeDescribedConstant(Model->Name, Model->Help));
  return makeAnyOf(Names);
}

Json makeCallSchema() {
  std::set<std::string> Names;
  for (const CallInfo &Call : getBuiltInCalls())
    Names.insert({Call.Name, Call.Group});
  return {{"enum", Names}};
}

Json makeErrnoSchema() {
  Json Names = Json::array({"EWOULDBLOCK"});
  for (int Number = 1; Number < 256; ++Number)
    if (const char *Name = strerrorname_np(Number))
      Names.push_back(Name);
  return {{"enum", Names}};
}

Json makeParameterSchema(const FireParameter &Parameter) {
  auto MakeIntegerOrKeyword = [](const char *Keyword) {
    return makeAnyOf(Json::array(
        {{{"type", "integer"}, {"minimum", 0}}, {{"const", Keyword}}}));
  };
  switch (Parameter.Type) {
  case FireBitIndex:
    return MakeIntegerOrKeyword("each");
  case FireLength:
    return MakeIntegerOrKeyword("half");
  case FireBitCount:
    return makeReference("count");
  case FireDuration:
    return makeReference("duration");
  case FireErrno:
    return makeAnyOf(Json::array(
        {makeReference("errno"), {{"enum", Json::array({"each", "usual"})}}}));
  case FireChoice: {
    Json AllowedValues = Json::array({"each"});
    for (const std::string &Choice : splitList(Parameter.Choices))
      AllowedValues.push_back(convertScalar(Choice));
    return {{"enum", AllowedValues}};
  }
  default:
    return {{"type", {"number", "boolean", "null"}}};
  }
}

/// A parameter that several models share accepts the values of any of them.
Json makeParameterProperties() {
  Json Properties;
  for (const FireModel *Model : getFaultModels())
    for (const FireParameter &Parameter : Model->Parameters) {
      if (!Parameter.Name)
        continue;
      Json &Property = Properties[Parameter.Name];
      Property["anyOf"].push_back(
          makeItemOrList(makeParameterSchema(Parameter)));
      Property["description"] =
          Property.value("description", "") +
          fmt::format("For {}: {}. ", Model->Name,
                      Parameter.Default
                          ? fmt::format("{} by default", Parameter.Default)
                          : "required");
    }
  return Properties;
}

const std::map<std::string, Json (*)()> CatalogueGenerators{
    {"mutants", makeMutantSchema},
    {"fault-models", makeFaultModelSchema},
    {"calls", makeCallSchema},
    {"errors", makeErrnoSchema},
    {"parameters", makeParameterProperties}};

/// Expands three special keys: `$catalogue` to the output of one of
/// CatalogueGenerators, `$is` to a reference to a definition, and `$some` to
/// one such value or a list of them.
Json convertToJson(const Yaml &Value) {
  if (Value.NodeKind == Yaml::Kind::Scalar)
    return convertScalar(Value.Scalar);
  Json Result;
  for (const Yaml &Child : Value.Children)
    if (Value.NodeKind == Yaml::Kind::List)
      Result.push_back(convertToJson(Child));
    else if (Child.Key == "$catalogue")
      Result.update(CatalogueGenerators.at(Child.getString())());
    // Draft 7 ignores a description that is a sibling of a $ref.
    else if (Child.Key == "$is")
      Result["allOf"] = Json::array({makeReference(Child.getString())});
    else if (Child.Key == "$some")
      Result.update(makeItemOrList(makeReference(Child.getString())));
    else
      Result[Child.Key] = convertToJson(Child);
  return Result;
}

} // namespace
} // namespace fire

int main(int Argc, char **Argv) {
  using namespace fire;
  return runMain("write-schema", [&] {
    if (Argc != 3)
      throwError("usage: write-schema IN.yaml OUT.json");
    Json Schema = convertToJson(Yaml::loadFile(Argv[1]));
    Schema["definitions"].update(convertToJson(Yaml::loadFile(
        fs::path(Argv[1]).replace_filename("definitions.yaml"))));
    writeFile(Argv[2], Schema.dump(1) + '\n');
    return ExitCode::Success;
  });
}
