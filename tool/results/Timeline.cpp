#include "results/Timeline.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace fire {

using monitor::Column;
using monitor::Profile;
using nlohmann::json;

// The keys in this file are part of the stored format.
static void to_json(json &Object, const Timeline::Bucket &Point) {
  Object = {{"Time", Point.Time},
            {"Succeeded", Point.Succeeded},
            {"Failed", Point.Failed},
            {"Latency", Point.Latency}};
}

static void from_json(const json &Object, Timeline::Bucket &Point) {
  Point = {Object.at("Time"), Object.at("Succeeded"), Object.at("Failed"),
           Object.at("Latency")};
}

static std::vector<Profile>
downsampleLatestRuns(std::span<const Profile> Runs) {
  constexpr size_t MaxRuns = 8, MaxRows = 200;
  std::vector<Profile> Result;
  for (const Profile &Run : Runs.last(std::min(Runs.size(), MaxRuns)))
    if (Run.getRowCount())
      Result.push_back(Run.downsampleRows(MaxRows));
  return Result;
}

void Timeline::storeRuns(std::span<const Profile> Old,
                         std::span<const Profile> New) {
  GoldenRuns = downsampleLatestRuns(Old);
  FaultyRuns = downsampleLatestRuns(New);
  if (GoldenRuns.empty() || FaultyRuns.empty())
    GoldenRuns = FaultyRuns = {};
}

static json encodeRuns(const std::vector<Profile> &Runs) {
  json Encoded = json::array();
  for (const Profile &Run : Runs) {
    json &Columns = Encoded.emplace_back();
    for (Column Metric : Run.getColumns()) {
      const monitor::ColumnInfo &Info = getColumnInfo(Metric);
      double Scale = std::pow(10, Info.Decimals);
      json &Values = Columns[std::string(Info.Name)];
      for (double Value : Run[Metric])
        Values.push_back(std::round(Value * Scale) / Scale);
    }
  }
  return Encoded;
}

static std::vector<Profile> decodeRuns(const json &Encoded) {
  std::vector<Profile> Runs;
  for (const json &Columns : Encoded) {
    Profile &Run = Runs.emplace_back();
    for (const auto &[Name, Values] : Columns.items())
      if (std::optional<Column> Metric = monitor::findColumn(Name))
        Values.get_to(Run[*Metric]);
  }
  return Runs;
}

static bool isConsistent(const Timeline &TimeSeries) {
  auto HasValidShape = [&](const Profile &Run) {
    return Run.getRowCount() &&
           Run.getColumns() == TimeSeries.GoldenRuns[0].getColumns() &&
           std::ranges::all_of(Run.Values, [&](const auto &Values) {
             return Values.empty() || Values.size() == Run.getRowCount();
           });
  };
  return TimeSeries.GoldenRuns.empty() == TimeSeries.FaultyRuns.empty() &&
         std::ranges::all_of(TimeSeries.GoldenRuns, HasValidShape) &&
         std::ranges::all_of(TimeSeries.FaultyRuns, HasValidShape);
}

std::string encodeTimeline(const Timeline &TimeSeries) {
  if (TimeSeries.isEmpty())
    return "";
  return json{{"Before", encodeRuns(TimeSeries.GoldenRuns)},
              {"After", encodeRuns(TimeSeries.FaultyRuns)},
              {"Usual", TimeSeries.GoldenLoad},
              {"Seen", TimeSeries.FaultyLoad},
              {"From", TimeSeries.WindowStart},
              {"Until", TimeSeries.WindowEnd}}
      .dump();
}

std::optional<Timeline> decodeTimeline(std::string_view Text) {
  if (Text.empty())
    return Timeline();
  try {
    json Encoded = json::parse(Text);
    Timeline TimeSeries{decodeRuns(Encoded.at("Before")),
                        decodeRuns(Encoded.at("After")),
                        Encoded.at("Usual"),
                        Encoded.at("Seen"),
                        Encoded.at("From"),
                        Encoded.at("Until")};
    if (isConsistent(TimeSeries))
      return TimeSeries;
    return {};
  } catch (const json::exception &) {
    return {};
  }
}

} // namespace fire
