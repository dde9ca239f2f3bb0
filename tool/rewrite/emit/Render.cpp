#include "rewrite/emit/Render.h"

#include "compiler/Toolchain.h"
#include "faults/Target.h"
#include "rewrite/emit/CloneWrapper.h"
#include "rewrite/emit/SourceWriter.h"
#include "support/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

namespace fire {
namespace {

/// A probe, clone region, suppression range or helper call, to be nested with
/// the other spans.
struct EditSpan {
  enum class SpanKind { Clone, Suppression, Probe, Helper };
  Range Extent;
  SpanKind Kind;
  const FunctionInfo *Owner; ///< Null for text that is in both copies.
  unsigned Slot = 0, Depth = 0;
  std::string Prefix, Suffix;
  bool ReplacesText = false;
  const CloneRegion *Region = nullptr;

  /// Outer spans sort first. A function's entry is inside the copy of its whole
  /// body, and before anything else that starts there.
  auto getSortKey() const {
    int Rank = Region && Region->IsEntireBody ? 0
               : Kind == SpanKind::Probe && Depth < NodeDepth
                   ? 1 + static_cast<int>(Depth)
                   : 1 + NodeDepth;
    return std::tuple(Extent.Begin, Rank, ~Extent.End, Kind, Depth);
  }
};

std::string formatStringLiteral(const std::string &Text) {
  std::string Literal = "\"";
  for (unsigned char C : Text)
    Literal += std::isalnum(C) || std::strchr("/.-_ ", C)
                   ? std::string(1, static_cast<char>(C))
                   : fmt::format("\\{:03o}", C);
  return Literal + '"';
}

class FileRenderer {
public:
  FileRenderer(const std::string &Name, const SourceFile &File,
               const SiteSelection &Selection)
      : Name(Name), File(File), Selection(Selection), Writer(File) {
    for (const FunctionInfo &Function : File.Functions)
      assignSlots(Function);
    // Objects made from two versions of a file must not share a table.
    TableName =
        "__fire_" + makeId(fmt::format("{} {} {}", Name, fmt::join(Sites, ","),
                                       fmt::join(Faults, ",")));
  }

  bool isEmpty() const { return Sites.empty(); }

  /// Whether the function that begins at \p Offset has a site; for 0, any.
  bool hasSites(unsigned Offset) const {
    return Offset ? Slots.contains({findFunction(Offset), ""}) : !isEmpty();
  }

  /// Disables each of \p Attributes with a macro of the same name, as it may
  /// come from a macro that other declarations share.
  void removeAttributes(const std::vector<InliningAttribute> &Attributes) {
    std::map<Range, std::map<std::string, std::string>> ReplacementsByRange;
    for (const InliningAttribute &Attribute : Attributes)
      ReplacementsByRange[Attribute.Extent].emplace(Attribute.Name,
                                                    Attribute.Replacement);
    for (const auto &[Extent, Replacements] : ReplacementsByRange) {
      EditSpan &Span = Spans.emplace_back(Extent, EditSpan::SpanKind::Probe,
                                          nullptr, 0, NodeDepth, "\n", "\n");
      for (const auto &[AttributeName, Replacement] : Replacements) {
        Span.Prefix +=
            fmt::format("#define {} {}\n", AttributeName, Replacement);
        Span.Suffix += fmt::format("#undef {}\n", AttributeName);
      }
    }
  }

  std::string formatTable(const fs::path &IdListPath) const {
    return formatIncludeGuard(
        TableName + "_h",
        fmt::format("__FIRE_FILE({}, {}, {}, {}, ({:#x}{}{:#x}))\n", TableName,
                    Sites.size(), FaultCount, formatStringLiteral(IdListPath),
                    fmt::join(Sites, ","), Faults.empty() ? "" : ",",
                    fmt::join(Faults, ",")));
  }

  std::string renderFile(const std::string &Tables) {
    for (const FunctionInfo &Function : File.Functions)
      addSpans(Function);
    std::ranges::sort(Spans, {}, &EditSpan::getSortKey);
    Writer.copyRange({0, File.Layout.IncludeOffset});
    if (!Tables.empty())
      Writer.appendText(fmt::format(
          "{}#include "
          "<fire/probe.h>\n__FIRE_PUSH_WARNINGS\n{}__FIRE_POP_WARNINGS\n",
          File.Layout.getIncludePrefix(), Tables));
    writeRange(
        {File.Layout.IncludeOffset, static_cast<unsigned>(File.Text.size())},
        Spans, nullptr);
    // Included last, where the types that the models use are complete.
    for (const std::string &Header : Headers) {
      fs::path RelativePath =
          fs::path(Header).lexically_proximate(fs::path(Name).parent_path());
      Writer.appendText('\n' +
                        formatIncludeGuard("__fire_" + makeId(Header),
                                           fmt::format("#include \"{}\"\n",
                                                       RelativePath.string())));
    }
    return std::move(Writer.Output);
  }

private:
  std::vector<uint64_t> getCallerIds(const FunctionInfo &Function) const {
    std::vector<uint64_t> Ids;
    for (const auto &[Pattern, Id] : Selection.Callers)
      if (Function.EntryOffset && matchesName(Pattern, Function.Name))
        Ids.push_back(Id);
    return Ids;
  }

  void assignSlots(const FunctionInfo &Function) {
    auto AddGuardSlot = [&] {
      if (Slots.try_emplace({&Function, ""}, Sites.size()).second)
        Sites.push_back(0);
    };
    if (!getCallerIds(Function).empty())
      AddGuardSlot();
    for (const SiteOccurrence &Occurrence : Function.Occurrences) {
      auto It = Selection.Sites.find(Occurrence.SiteInfo.Id);
      if (It == Selection.Sites.end() || Occurrence.Probes.empty())
        continue;
      AddGuardSlot();
      if (Slots.try_emplace({&Function, Occurrence.SiteInfo.Id}, Sites.size())
              .second)
        Sites.push_back(parseId(Occurrence.SiteInfo.Id));
      if (!EmbeddedIds.insert(Occurrence.SiteInfo.Id).second)
        continue;
      Headers.insert(It->second.Headers.begin(), It->second.Headers.end());
      for (const auto &[Id, Setting] : It->second.Faults) {
        auto SettingData =
            std::bit_cast<std::array<uint64_t, sizeof Setting / 8>>(Setting);
        Faults.push_back(Id);
        Faults.insert(Faults.end(), SettingData.begin(), SettingData.end());
        ++FaultCount;
      }
    }
    // The plain copy calls helpers unguarded, so their faults must set its
    // guard too.
    std::set<unsigned> Guards;
    for (const HelperCall &Call : Function.HelperCalls)
      if (const FunctionInfo *Helper = findHelper(Call.CalleeOffset);
          Helper && Slots.count({&Function, ""}))
        Guards.insert(Slots.at({Helper, ""}));
    for (unsigned Slot : Guards)
      Sites.push_back(FireFollowsGuard | Slot);
  }

  const FunctionInfo *findFunction(unsigned Begin) const {
    auto It = std::ranges::lower_bound(
        File.Functions, Begin, {},
        [](const FunctionInfo &Function) { return Function.Extent.Begin; });
    return It != File.Functions.end() && It->Extent.Begin == Begin ? &*It
                                                                   : nullptr;
  }

  const FunctionInfo *findHelper(unsigned Begin) const {
    const FunctionInfo *Function = findFunction(Begin);
    return Function && !Function->OutlineInfo.PlainSpecifier.empty() &&
                   Slots.count({Function, ""})
               ? Function
               : nullptr;
  }

  std::string expandPlaceholders(const std::string &Pattern, unsigned Slot,
                                 bool PassesThis,
                                 const std::string &ChangeCondition) const {
    std::string Result;
    for (char C : Pattern) {
      if (C == *FIRE_SLOT)
        Result += fmt::format("{},{}", TableName, Slot);
      else if (C == *FIRE_NUMBER)
        Result += std::to_string(Slot);
      else if (C == *FIRE_OBJECT)
        Result += PassesThis ? "this" : "__FIRE_NONE";
      else if (C != *FIRE_HIT)
        Result += C;
      else if (PassesThis)
        Result += fmt::format("__FIRE_HIT_ON({},{},this)", TableName, Slot);
      else if (ChangeCondition.empty())
        Result += fmt::format("__FIRE_HIT({},{})", TableName, Slot);
      else
        Result += fmt::format("__FIRE_HIT_IF({},{},({}))", TableName, Slot,
                              ChangeCondition);
    }
    return Result;
  }

  void addSpans(const FunctionInfo &Function) {
    if (!Slots.count({&Function, ""}))
      return;
    std::set<unsigned> ProbeOffsets;
    for (const SiteOccurrence &Occurrence : Function.Occurrences) {
      if (!Slots.count({&Function, Occurrence.SiteInfo.Id}))
        continue;
      unsigned Slot = Slots.at({&Function, Occurrence.SiteInfo.Id}),
               Features = Selection.Sites.at(Occurrence.SiteInfo.Id).Features;
      bool PassesThis = Function.HasThis && Features & FeatureObject &&
                        Occurrence.SiteInfo.Kind != SiteKind::Attribute;
      for (const Probe &SiteProbe : Occurrence.Probes)
        if ((SiteProbe.RequiredFeatures & Features) ==
                SiteProbe.RequiredFeatures &&
            !(SiteProbe.ExcludedFeatures & Features)) {
          ProbeOffsets.insert(SiteProbe.Extent.Begin);
          Spans.push_back(
              {SiteProbe.Extent, EditSpan::SpanKind::Probe, &Function, Slot,
               SiteProbe.Depth,
               expandPlaceholders(SiteProbe.Prefix, Slot, PassesThis,
                                  Occurrence.ChangeCondition),
               expandPlaceholders(SiteProbe.Suffix, Slot, PassesThis,
                                  Occurrence.ChangeCondition),
               SiteProbe.ReplacesText});
        }
    }
    auto HasProbe = [&](Range Extent) {
      auto It = ProbeOffsets.lower_bound(Extent.Begin);
      return It != ProbeOffsets.end() && *It < Extent.End;
    };
    for (const CloneRegion &Region : Function.CloneRegions)
      if (Region.IsEntireBody || HasProbe(Region.Extent))
        Spans.push_back({.Extent = Region.Extent,
                         .Kind = EditSpan::SpanKind::Clone,
                         .Owner = &Function,
                         .Slot = Slots.at({&Function, ""}),
                         .Region = &Region});
    if (unsigned Offset = Function.OutlineInfo.DeclarationOffset)
      Spans.push_back({{Offset, Offset},
                       EditSpan::SpanKind::Probe,
                       nullptr,
                       0,
                       0,
                       formatDeclarations(Function.OutlineInfo)});
    for (const HelperCall &Call : Function.HelperCalls)
      if (const FunctionInfo *Helper = findHelper(Call.CalleeOffset))
        Spans.push_back({Call.NameExtent, EditSpan::SpanKind::Helper, &Function,
                         0, NodeDepth,
                         Helper->OutlineInfo.IsLarge ? ProbedPrefix : ""});
    for (Range Extent : Function.SuppressionRanges)
      if (HasProbe(Extent))
        Spans.push_back({Extent, EditSpan::SpanKind::Suppression, &Function, 0,
                         0, " __FIRE_PUSH_WARNINGS ", " __FIRE_POP_WARNINGS "});
    for (uint64_t Id : getCallerIds(Function))
      Spans.push_back({{Function.EntryOffset, Function.EntryOffset},
                       EditSpan::SpanKind::Probe,
                       nullptr,
                       0,
                       0,
                       fmt::format(" __FIRE_CALLER(__fire_{0:x},{0:#x})", Id)});
  }

  void writeCloneRegion(const EditSpan &Span,
                        std::span<const EditSpan> InnerSpans) {
    CloneWrapper Wrapper = formatCloneWrapper(
        *Span.Region, Span.Owner->OutlineInfo,
        fmt::format("__FIRE_ARMED({},{})", TableName, Span.Slot));
    Writer.appendText(Wrapper.Prefix);
    std::set<unsigned> Helpers;
    for (const HelperCall &Call : Span.Owner->HelperCalls)
      if (Span.Extent.contains(Call.NameExtent) &&
          findHelper(Call.CalleeOffset) &&
          Helpers.insert(Call.CalleeOffset).second)
        Writer.appendText(
            formatHelperFallback(findHelper(Call.CalleeOffset)->OutlineInfo));
    Writer.invalidateLine();
    writeRange(Span.Extent, InnerSpans, Span.Owner);
    Writer.appendText(Wrapper.Separator);
    Writer.invalidateLine();
    writeRange(Span.Extent, InnerSpans, nullptr);
    Writer.appendText(Wrapper.Suffix);
    Writer.invalidateLine();
  }

  /// Writes \p Extent with \p InnerSpans, except the spans of \p PlainFunction.
  void writeRange(Range Extent, std::span<const EditSpan> InnerSpans,
                  const FunctionInfo *PlainFunction) {
    while (!InnerSpans.empty()) {
      const EditSpan &Span = InnerSpans.front();
      size_t SpanCount = 1;
      while (SpanCount < InnerSpans.size() &&
             InnerSpans[SpanCount].Extent.Begin < Span.Extent.End)
        ++SpanCount;
      std::span<const EditSpan> NestedSpans =
          InnerSpans.subspan(1, SpanCount - 1);
      InnerSpans = InnerSpans.subspan(SpanCount);
      if (!Extent.contains(Span.Extent))
        throwError(
            "{}:{}: two probes overlap; exclude this code with '// fire: "
            "skip'",
            Name, File.getLine(Span.Extent.Begin));
      Writer.copyRange({Extent.Begin, Span.Extent.Begin});
      Extent.Begin = Span.Extent.End;
      if (Span.Kind == EditSpan::SpanKind::Helper) {
        Writer.copyWithPrefix(Span.Extent, Span.Owner == PlainFunction
                                               ? PlainPrefix
                                               : Span.Prefix);
      } else if (PlainFunction && Span.Owner == PlainFunction) {
        writeRange(Span.Extent, NestedSpans, PlainFunction);
      } else if (Span.Region) {
        writeCloneRegion(Span, NestedSpans);
      } else {
        Writer.appendText(Span.Prefix);
        if (!Span.ReplacesText)
          writeRange(Span.Extent, NestedSpans, PlainFunction);
        Writer.appendText(Span.Suffix);
      }
    }
    Writer.copyRange(Extent);
  }

  const std::string &Name;
  const SourceFile &File;
  const SiteSelection &Selection;
  SourceWriter Writer;
  std::string TableName;
  /// By function and site; a function's guard has the empty id.
  std::map<std::pair<const FunctionInfo *, std::string>, unsigned> Slots;
  std::vector<uint64_t> Sites, Faults;
  unsigned FaultCount = 0;
  std::set<std::string> EmbeddedIds, Headers;
  std::vector<EditSpan> Spans;
};

/// Returns a file that compiles as \p InstrumentedText for a target that has
/// the runtime, and as \p OriginalText for any other.
std::string selectByTarget(std::string_view InstrumentedText,
                           std::string_view OriginalText) {
  constexpr std::string_view ByteOrderMark = "\xef\xbb\xbf";
  size_t Start =
      OriginalText.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0;
  // The blank lines end a last line that has no newline, or that is spliced.
  return fmt::format("{}#if {}\n#line 1\n{}\n\n#else\n#line 1\n{}\n\n#endif\n",
                     OriginalText.substr(0, Start), getNativeTargetCondition(),
                     InstrumentedText.substr(Start),
                     OriginalText.substr(Start));
}

} // namespace

FileReplacements renderFiles(const ProgramAnalysis &Program,
                             const SiteSelection &Selection,
                             const fs::path &IdListPath) {
  std::map<std::string, FileRenderer> Renderers;
  std::map<std::string, std::string> Tables;
  for (const auto &[Name, File] : Program.Files) {
    const FileRenderer &Renderer =
        Renderers.try_emplace(Name, Name, File, Selection).first->second;
    if (Renderer.isEmpty())
      continue;
    Tables[Name] += Renderer.formatTable(IdListPath);
    for (const std::string &Host : File.HostFiles)
      Tables[Host] += Renderer.formatTable(IdListPath);
  }
  FileReplacements Texts;
  for (auto &[Name, Renderer] : Renderers) {
    std::vector<InliningAttribute> RemovedAttributes;
    for (const InliningAttribute &Attribute :
         Program.Files.at(Name).RemovableAttributes)
      if (auto It = Renderers.find(Attribute.DefinitionFile);
          It != Renderers.end() &&
          It->second.hasSites(Attribute.DefinitionOffset))
        RemovedAttributes.push_back(Attribute);
    Renderer.removeAttributes(RemovedAttributes);
    if (Tables.count(Name) || !RemovedAttributes.empty())
      Texts[Name] = Renderer.renderFile(Tables[Name]);
  }
  if (Program.HasForeignUnits)
    for (auto &[Name, Text] : Texts)
      Text = selectByTarget(Text, Program.Files.at(Name).Text);
  return Texts;
}

} // namespace fire
