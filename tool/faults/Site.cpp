#include "faults/Site.h"

#include "support/Error.h"
#include "support/Hash.h"

#include <nlohmann/json.hpp>

#include <charconv>

namespace fire {

using Json = nlohmann::ordered_json;

constexpr int FormatVersion = 1;
constexpr const char *KindNames[] = {"argument", "return", "attribute", "call",
                                     "code"};

const char *getKindName(SiteKind Kind) {
  return KindNames[static_cast<int>(Kind)];
}

std::string makeId(std::string_view Identity) {
  // The runtime reserves 0 for "no site".
  return fmt::format("{:012x}",
                     std::max<uint64_t>(computeStableHash(Identity) >> 16, 1));
}

uint64_t parseId(std::string_view Id) {
  uint64_t Number = 0;
  std::from_chars(Id.begin(), Id.end(), Number, 16);
  return Number;
}

void mergeValueType(ValueType &Type, const ValueType &InstanceType) {
  if (!Type.Kinds)
    Type.Bounds = InstanceType.Bounds;
  else if (InstanceType.Kinds && Type.Bounds != InstanceType.Bounds)
    Type.Bounds.clear();
  Type.Kinds |= InstanceType.Kinds;
  if (InstanceType.Width && (!Type.Width || InstanceType.Width < Type.Width))
    Type.Width = InstanceType.Width;
}

// Source text need not be UTF-8, and a variant needs its exact bytes.
static std::string encodeBytes(std::string_view Bytes) {
  std::string Text;
  for (unsigned char Byte : Bytes)
    if (Byte == '%' || Byte > 0x7f)
      Text += fmt::format("%{:02X}", Byte);
    else
      Text += static_cast<char>(Byte);
  return Text;
}

static std::string decodeBytes(std::string_view Text) {
  std::string Bytes;
  for (size_t I = 0; I < Text.size(); I += Text[I] == '%' ? 3 : 1)
    Bytes += Text[I] == '%' ? static_cast<char>(parseId(Text.substr(I + 1, 2)))
                            : Text[I];
  return Bytes;
}

/// Calls \p Visit with each field that is omitted when it is empty.
template <class SiteType, class Visitor>
static void visitOptionalFields(SiteType &FaultSite, Visitor Visit) {
  Visit("end_line", FaultSite.EndLine);
  Visit("end_column", FaultSite.EndColumn);
  Visit("signature", FaultSite.Signature);
  Visit("name", FaultSite.Name);
  Visit("type", FaultSite.Type.Name);
  Visit("type_kinds", FaultSite.Type.Kinds);
  Visit("width", FaultSite.Type.Width);
  Visit("bounds", FaultSite.Type.Bounds);
  Visit("traits", FaultSite.Traits);
  Visit("marked", FaultSite.IsMarked);
  Visit("before", FaultSite.OriginalText);
  Visit("after", FaultSite.MutatedText);
  Visit("noise", FaultSite.NoiseReason);
}

static Json toJson(const Site &FaultSite) {
  Json Object = Json::object();
  Object["id"] = FaultSite.Id;
  Object["kind"] = getKindName(FaultSite.Kind);
  if (FaultSite.Kind == SiteKind::Code)
    Object["model"] = FaultSite.Model;
  Object["file"] = FaultSite.File;
  Object["line"] = FaultSite.Line;
  Object["column"] = FaultSite.Column;
  Object["function"] = FaultSite.Function;
  visitOptionalFields(FaultSite, [&]<class T>(const char *Key, const T &Value) {
    if (Value != T{})
      Object[Key] = Value;
  });
  if (!FaultSite.IsSwitchable)
    Object["switchable"] = false;
  for (const Edit &EditEntry : FaultSite.Edits)
    Object["edits"].push_back(Json::array(
        {EditEntry.Begin, EditEntry.End, encodeBytes(EditEntry.Text)}));
  if (!FaultSite.Patch.empty())
    Object["patch"] = encodeBytes(FaultSite.Patch);
  return Object;
}

static Site parseSite(const Json &Object) {
  Site FaultSite;
  FaultSite.Id = Object.at("id");
  for (size_t Kind = 0; Kind < std::size(KindNames); ++Kind)
    if (Object.at("kind") == KindNames[Kind])
      FaultSite.Kind = static_cast<SiteKind>(Kind);
  FaultSite.Model = Object.value("model", "");
  FaultSite.File = Object.at("file");
  FaultSite.Line = Object.at("line");
  FaultSite.Column = Object.at("column");
  FaultSite.Function = Object.at("function");
  visitOptionalFields(FaultSite, [&](const char *Key, auto &Value) {
    if (auto It = Object.find(Key); It != Object.end())
      It->get_to(Value);
  });
  FaultSite.IsSwitchable = Object.value("switchable", true);
  for (const Json &EditEntry : Object.value("edits", Json::array()))
    FaultSite.Edits.push_back(
        {EditEntry.at(0), EditEntry.at(1),
         decodeBytes(EditEntry.at(2).get<std::string>())});
  FaultSite.Patch = decodeBytes(Object.value("patch", ""));
  return FaultSite;
}

static Json toJson(const SkippedRegion &Region) {
  Json Entry{{"file", Region.File},
             {"line", Region.Line},
             {"column", Region.Column},
             {"what", Region.ModelOrKind},
             {"reason", Region.Reason}};
  if (Region.IsUnparsed)
    Entry["unparsed"] = true;
  return Entry;
}

static SkippedRegion parseSkippedRegion(const Json &Object) {
  return {Object.at("file"),   Object.at("line"),
          Object.at("column"), Object.at("what"),
          Object.at("reason"), Object.value("unparsed", false)};
}

SiteList readSiteList(const fs::path &File) {
  SiteList List;
  std::string Section;
  // Convert and discard each entry as it is parsed, to limit memory use.
  auto HandleEvent = [&](int Depth, Json::parse_event_t Event, Json &Value) {
    if (Depth == 1 && Event == Json::parse_event_t::key)
      Section = Value;
    if (Depth == 1 && Event == Json::parse_event_t::value &&
        Section == "format" && Value != FormatVersion)
      throwError("{}: unsupported site list format {}", File.string(),
                 Value.dump());
    if (Depth != 2 || Event != Json::parse_event_t::object_end)
      return true;
    if (Section == "sites")
      List.Sites.push_back(parseSite(Value));
    else if (Section == "skipped")
      List.SkippedRegions.push_back(parseSkippedRegion(Value));
    else if (Section == "filtered")
      List.Filters.push_back(
          {Value.at("filter"), Value.at("count"), Value.at("unit")});
    return false;
  };
  try {
    std::ignore = Json::parse(readFile(File), HandleEvent);
  } catch (const Json::exception &Exception) {
    throwError("{}: not a site list: {}", File.string(), Exception.what());
  }
  return List;
}

std::string formatSiteList(const SiteList &List,
                           const std::vector<FaultEntry> &Faults) {
  std::string Text = fmt::format("{{\"format\": {}", FormatVersion);
  auto AppendSection = [&](const char *Name, const auto &Entries,
                           auto Convert) {
    Text += fmt::format(",\n\"{}\": [", Name);
    const char *Separator = "\n";
    for (const auto &Entry : Entries)
      Text +=
          std::exchange(Separator, ",\n") +
          Convert(Entry).dump(-1, ' ', false, Json::error_handler_t::replace);
    Text += "]";
  };
  auto ConvertToJson = [](const auto &Entry) { return toJson(Entry); };
  AppendSection("sites", List.Sites, ConvertToJson);
  AppendSection("skipped", List.SkippedRegions, ConvertToJson);
  AppendSection("filtered", List.Filters, [](const FilterCount &Entry) {
    return Json{
        {"filter", Entry.Filter}, {"count", Entry.Count}, {"unit", Entry.Unit}};
  });
  AppendSection("faults", Faults, [](const FaultEntry &Entry) {
    return Json{{"id", Entry.Id},
                {"site", Entry.SiteId},
                {"model", Entry.Model},
                {"description", Entry.Description}};
  });
  return Text + "}\n";
}

} // namespace fire
