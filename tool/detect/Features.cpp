#include "detect/Features.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace fire::detect {

using namespace monitor;

double Margin::getThreshold(double Value) const {
  return std::max(Relative * std::abs(Value), Absolute);
}

std::vector<double> Feature::measureRuns(Runs Profiles) const {
  return Profiles | std::views::transform(MeasureProfile) |
         std::ranges::to<std::vector>();
}

bool Feature::isApplicable(Runs Baseline) const {
  size_t LongRunCount =
      std::ranges::count_if(Baseline, [&](const Profile &Run) {
        return Run.getRowCount() >= MinRows;
      });
  return LongRunCount * 2 > Baseline.size();
}

static auto measureTotal(Column Metric) {
  return [=](const Profile &Run) { return Run.getTotal(Metric); };
}

static auto measurePeak(Column Metric) {
  return [=](const Profile &Run) { return Run.getPeak(Metric); };
}

static auto measureLoad(Column Metric) {
  return [=](const Profile &Run) {
    return Run.getTotal(Metric) / std::max(Run.getDuration(), 1e-6) * 100;
  };
}

static auto measureQuantile(Column Metric, double Fraction) {
  return [=](const Profile &Run) {
    return computeQuantile(Run[Metric], Fraction);
  };
}

std::vector<Feature> getFeatures(const Profile &Example) {
  // The kernel takes its high-water mark from counters that lag by some pages
  // on each core. Given that mark and the page faults, the RSS samples only
  // need to detect a change of shape.
  bool HasPeakRss = Example.hasColumn(PeakRss);
  Margin PeakMargin = HasPeakRss ? Margin{0.01, 0.5} : Margin{0.0001, 0.05};
  Margin LevelMargin = HasPeakRss ? Margin{0.05, 1} : PeakMargin;
  // Only FIRE's own files are known to be in MiB.
  std::string_view SizeUnit = HasPeakRss ? "MiB" : "";
  Margin CountMargin{0, 0.5}, IoMargin{0.005, 0};

  // clang-format off
  std::vector<Feature> Features = {
    // Name, unit, metric, measure, weight, stored and paired margins, min rows
    {RunTime, "s", Time, measurePeak(Time), 1, {0.15, 0.002}, {0.02, 0.0005}},
    {CpuTime, "s", Cpu, measureTotal(Cpu), 1, {0.08, 0.001}, {0.015, 0.0002}},
    {CpuLoad, "%", Cpu, measureLoad(Cpu), 0.5, {0.15, 5}, {0.05, 5}},
    {"peak RSS", SizeUnit, Rss, measurePeak(HasPeakRss ? PeakRss : Rss), HasPeakRss ? 2. : 4., PeakMargin, PeakMargin},
    {"low RSS", SizeUnit, Rss, measureQuantile(Rss, 0.25), 0.3, LevelMargin, LevelMargin, 20},
    {"median RSS", SizeUnit, Rss, measureQuantile(Rss, 0.5), 0.3, LevelMargin, LevelMargin, 20},
    {"high RSS", SizeUnit, Rss, measureQuantile(Rss, 0.9), 0.5, LevelMargin, LevelMargin, 20},
    {"I/O operations", "", IoOps, measureTotal(IoOps), 1, IoMargin, IoMargin},
    {"I/O bytes", "", IoBytes, measureTotal(IoBytes), 0.5, IoMargin, IoMargin},
    {"threads", "", Threads, measurePeak(Threads), 0.5, CountMargin, CountMargin, 5},
    {"open descriptors", "", Descriptors, measureQuantile(Descriptors, 0.75), 0.5, CountMargin, CountMargin, 5},
    {"context switches", "", ContextSwitches, measureTotal(ContextSwitches), 0.3, {1, 1000}, {0.2, 50}},
    {"page faults", "", PageFaults, measureTotal(PageFaults), 0.5, {0.1, 100}, {0.05, 50}},
    {"GPU load", "%", Gpu, measureLoad(Gpu), 0.5, {0.08, 1}, {0.02, 1}},
    {"peak GPU memory", SizeUnit, GpuMemory, measurePeak(GpuMemory), 0.5, {0.01, 16}, {0.01, 16}},
  };
  // clang-format on
  std::erase_if(Features, [&](const Feature &Definition) {
    return !Example.hasColumn(Definition.Metric);
  });
  double Sum = 0;
  for (const Feature &Definition : Features)
    Sum += Definition.Weight;
  for (Feature &Definition : Features)
    Definition.Weight /= Sum;
  return Features;
}

} // namespace fire::detect
