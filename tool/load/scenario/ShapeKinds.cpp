// Parses each shape kind of a scenario into the points of a polyline.
#include "load/scenario/Shape.h"
#include "support/Csv.h"
#include "support/Text.h"
#include "support/Units.h"
#include "support/Yaml.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

namespace fire::load {
namespace {

constexpr size_t MaxPoints = 200'000, MaxComponents = 100;

/// Builds a Shape::Component from one item of the `shape:` list.
struct ComponentBuilder {
  double readSeconds(const char *Key,
                     std::optional<double> Default = std::nullopt) const {
    return Default && !Spec.findEntry(Key)
               ? *Default
               : Spec.requireEntry(Key).getDuration().count() / 1e9;
  }
  /// Reads a duration of at least 1 ms, the driver's time resolution.
  double readInterval(const char *Key) const {
    if (readSeconds(Key) < 1e-3)
      Spec.requireEntry(Key).rejectValue(fmt::format(
          "'{}' must be at least 1ms, but is {:g}s", Key, readSeconds(Key)));
    return readSeconds(Key);
  }
  int64_t readInteger(const char *Key, int64_t Default, int64_t Min,
                      int64_t Max) const {
    const Yaml *Node = Spec.findEntry(Key);
    if (Node && (Node->getInteger() < Min || Node->getInteger() > Max))
      Node->rejectValue(fmt::format("'{}' must be from {} to {}, but is {}",
                                    Key, Min, Max, Node->getInteger()));
    return Node ? Node->getInteger() : Default;
  }
  double readAmplitude() const {
    return Spec.requireEntry("amplitude").getNumber();
  }
  double readEndTime() const {
    return std::min(Start + readSeconds("duration", Duration), Duration);
  }

  void addPoint(double Time, double Level) {
    if (Result.Points.size() >= MaxPoints)
      Spec.rejectValue(
          fmt::format("the shape has more than {} breakpoints", MaxPoints));
    // Keep times non-decreasing despite rounding errors.
    Result.Points.push_back({Result.Points.empty()
                                 ? Time
                                 : std::max(Time, Result.Points.back().Time),
                             Level});
  }
  void addStep(double Time, double Level) {
    if (!Result.Points.empty())
      addPoint(Time, Result.Points.back().Level);
    addPoint(Time, Level);
  }

  const Yaml &Spec;
  double Duration;
  const fs::path &BaseDirectory;
  double Start = readSeconds("start", 0);
  Shape::Component Result{.Location = Spec.Location};
};

void readStep(ComponentBuilder &Builder) {
  Builder.addStep(Builder.Start, Builder.readAmplitude());
}

/// The pulse repeats if it has a `pause` key.
void readPulse(ComponentBuilder &Builder) {
  double OnDuration = Builder.readInterval("duration"),
         OffDuration = Builder.readSeconds("pause", 0),
         Amplitude = Builder.readAmplitude();
  int64_t Count = Builder.readInteger(
      "count", Builder.Spec.findEntry("pause") ? INT64_MAX : 1, 1, INT32_MAX);
  for (int64_t I = 0;
       I < Count &&
       Builder.Start + I * (OnDuration + OffDuration) < Builder.Duration;
       ++I) {
    Builder.addStep(Builder.Start + I * (OnDuration + OffDuration), Amplitude);
    Builder.addStep(Builder.Start + I * (OnDuration + OffDuration) + OnDuration,
                    0);
  }
}

void readPulseTrain(ComponentBuilder &Builder) {
  Builder.Spec.requireEntry("pause");
  readPulse(Builder);
}

void readRamp(ComponentBuilder &Builder) {
  double Length = Builder.Spec.findEntry("duration")
                      ? Builder.readInterval("duration")
                      : Builder.Duration - Builder.Start;
  double Amplitude = Builder.readAmplitude();
  int64_t StepCount = Builder.readInteger("steps", 0, 1, MaxPoints / 2);
  for (int64_t I = 0; I < StepCount; ++I)
    Builder.addStep(Builder.Start + Length * I / StepCount,
                    Amplitude * (I + 1) / StepCount);
  if (!StepCount) {
    Builder.addPoint(Builder.Start, 0);
    Builder.addPoint(Builder.Start + Length, Amplitude);
  }
}

/// Uses a maximal-length LFSR, whose period is 2^order - 1 bits.
void readPrbs(ComponentBuilder &Builder) {
  constexpr uint32_t Taps[] = {0x3,   0x6,    0xc,    0x14,   0x30,
                               0x60,  0xb8,   0x110,  0x240,  0x500,
                               0xe08, 0x1c80, 0x3802, 0x6000, 0xd008};
  int64_t Order = Builder.readInteger("order", 7, 2, 16);
  uint32_t Mask = (1U << Order) - 1,
           State = Builder.readInteger("seed", 0x5a5b & Mask, 1, Mask);
  double BitDuration = Builder.readInterval("bit"),
         Amplitude = Builder.readAmplitude(), End = Builder.readEndTime();
  for (int64_t I = 0; Builder.Start + I * BitDuration < End; ++I) {
    Builder.addStep(Builder.Start + I * BitDuration, State & 1 ? Amplitude : 0);
    State = (State << 1 & Mask) | (std::popcount(State & Taps[Order - 2]) & 1);
  }
  Builder.addStep(End, 0);
}

void readSine(ComponentBuilder &Builder) {
  Builder.Result.Period = Builder.readInterval("period");
  Builder.addStep(Builder.Start, Builder.readAmplitude());
  Builder.addStep(Builder.readEndTime(), 0);
}

/// Returns NaN unless \p Field is one number, with a point or a comma as its
/// decimal separator.
double parseCsvNumber(std::string_view Field) {
  std::string Cell(Field);
  std::ranges::replace(Cell, ',', '.');
  double Value = 0;
  const char *End = Cell.data() + Cell.size();
  if (Cell.empty() || std::from_chars(Cell.data(), End, Value).ptr != End ||
      !std::isfinite(Value))
    return NAN;
  return Value;
}

/// Reads (time, level) rows. Rows before the first number are headers. If the
/// last header names the time column, the level is the first other column.
void readCsv(ComponentBuilder &Builder) {
  const Yaml &FileNode = Builder.Spec.requireEntry("file");
  fs::path File = Builder.BaseDirectory / FileNode.getString();
  std::string Text =
      FileNode.runWithLocation([&] { return readFile(File, 16 << 20); });
  const Yaml *Interpolation = Builder.Spec.findEntry("between");
  bool IsStepwise =
      !Interpolation || Interpolation->getChoice({"hold", "line"}) == "hold";
  std::erase(Text, '"');
  char DecimalMark = 0;
  size_t ColumnCount = 2, TimeColumn = 0;
  for (CsvRecordReader Input(Text); Input.readRecord();) {
    std::string_view Line = Input.getRecord();
    Yaml Row{.Location =
                 fmt::format("{}:{}", File.string(), Input.getLineNumber())};
    size_t SeparatorIndex = Line.find_first_of(";\t|");
    char Separator = SeparatorIndex == Line.npos ? ',' : Line[SeparatorIndex];
    std::string LowerLine = toLowerCase(Line);
    std::vector<std::string_view> Cells = splitCsvFields(LowerLine, Separator);
    std::erase(Cells, "");
    if (Cells.empty())
      continue;
    if (Builder.Result.Points.empty() &&
        Cells[0].find_first_of("0123456789") != 0 &&
        (Cells.size() == 1 || std::isnan(parseCsvNumber(Cells[1])))) {
      size_t TimeIndex =
          std::ranges::find_if(Cells,
                               [](std::string_view Cell) {
                                 return Cell.starts_with("time") ||
                                        Cell.starts_with("second");
                               }) -
          Cells.begin();
      bool IsHeader = Cells.size() > 1 && TimeIndex < Cells.size();
      ColumnCount = IsHeader ? Cells.size() : 2;
      TimeColumn = IsHeader ? TimeIndex : 0;
      continue;
    }
    double Level =
        Cells.size() == ColumnCount ? parseCsvNumber(Cells[!TimeColumn]) : NAN;
    if (std::isnan(Level))
      Row.rejectValue(fmt::format("expected a time and a level, with no "
                                  "thousands separator, but found '{}'",
                                  trimWhitespace(Line).substr(0, 80)));
    std::string_view LevelText = Cells[!TimeColumn];
    if (Separator != ';' && LevelText.size() > 4 && LevelText.end()[-4] == ',')
      Row.rejectValue(
          fmt::format("the comma in '{}' could be a thousands or a decimal "
                      "separator; use a decimal point, or remove it",
                      LevelText));
    for (std::string_view Cell : {LevelText, Cells[TimeColumn]})
      if (size_t MarkIndex = Cell.find_first_of(".,");
          MarkIndex != Cell.npos &&
          std::exchange(DecimalMark, Cell[MarkIndex]) ==
              (Cell[MarkIndex] == '.' ? ',' : '.'))
        Row.rejectValue(
            fmt::format("the decimal separator of '{}' differs from that of "
                        "earlier numbers; save the file with one decimal "
                        "separator and no thousands separator",
                        Cell));
    double Time = parseCsvNumber(Cells[TimeColumn]);
    if (std::isnan(Time))
      Time = Row.runWithLocation(
          [&] { return parseDuration(Cells[TimeColumn]).count() / 1e9; });
    Time += Builder.Start;
    if (Time < (Builder.Result.Points.empty()
                    ? Builder.Start
                    : Builder.Result.Points.back().Time))
      Row.rejectValue(fmt::format(
          "time '{}' is negative or earlier than that of the previous row",
          Cells[TimeColumn]));
    if (IsStepwise)
      Builder.addStep(Time, Level);
    else
      Builder.addPoint(Time, Level);
  }
  if (Builder.Result.Points.empty())
    FileNode.rejectValue(
        fmt::format("{} has no row with a time and a level", File.string()));
}

struct ShapeKind {
  const char *Name, *Keys;
  void (*ReadComponent)(ComponentBuilder &);
};

constexpr ShapeKind ShapeKinds[] = {
    {"step", "amplitude", readStep},
    {"pulse", "amplitude,duration,pause,count", readPulse},
    {"pulse-train", "amplitude,duration,pause,count", readPulseTrain},
    {"ramp", "amplitude,duration,steps", readRamp},
    {"prbs", "amplitude,duration,bit,order,seed", readPrbs},
    {"sine", "amplitude,duration,period", readSine},
    {"csv", "file,between", readCsv},
};

Shape::Component readComponent(const Yaml &Spec, double Duration,
                               const fs::path &BaseDirectory) {
  std::vector<std::string> Names;
  for (const ShapeKind &Candidate : ShapeKinds)
    Names.emplace_back(Candidate.Name);
  const ShapeKind &Kind =
      ShapeKinds[std::ranges::find(Names,
                                   Spec.requireEntry("kind").getChoice(Names)) -
                 Names.begin()];
  Spec.expectKeys(splitList(std::string("kind,start,") + Kind.Keys));
  ComponentBuilder Builder{Spec, Duration, BaseDirectory};
  if (Builder.Start >= Duration)
    Spec.rejectValue(fmt::format(
        "'start' ({:g}s) must be less than the scenario's duration ({:g}s)",
        Builder.Start, Duration));
  Kind.ReadComponent(Builder);
  return std::move(Builder.Result);
}

} // namespace

Shape readShape(const Yaml *List, double BaseLevel, double Duration,
                double MaxLevel, const fs::path &BaseDirectory) {
  if (!List)
    return {BaseLevel, Duration, {}};
  std::vector<Shape::Component> Components;
  size_t PointCount = 0;
  for (const Yaml &Spec : List->getList()) {
    PointCount +=
        Components.emplace_back(readComponent(Spec, Duration, BaseDirectory))
            .Points.size();
    if (Components.size() > MaxComponents || PointCount > MaxPoints)
      Spec.rejectValue(fmt::format("'shape' has at least {} components and {} "
                                   "breakpoints, but the limits are {} and {}",
                                   Components.size(), PointCount, MaxComponents,
                                   MaxPoints));
  }
  Shape Load(BaseLevel, Duration, std::move(Components));
  for (auto [Time, Level] : Load.computePolyline()) {
    if (Level > -1e-6 && Level <= MaxLevel)
      continue;
    auto DominantComponent = std::ranges::max_element(
        Load.Components, {},
        [&, Time = Time, Level = Level](const Shape::Component &Term) {
          return Term.computeLevel(Time) * Level;
        });
    throwError("{}: the load is {:g} at {:g}s; it must not be negative, nor "
               "above {:.0f}",
               DominantComponent->Location, Level, Time, MaxLevel);
  }
  return Load;
}

} // namespace fire::load
