#include "load/scenario/Shape.h"

#include <algorithm>
#include <numbers>
#include <utility>

namespace fire::load {

double Shape::Component::computeLevel(double Time) const {
  auto Next = std::ranges::upper_bound(Points, Time, {}, &Point::Time);
  if (Next == Points.begin())
    return 0;
  const Point &Previous = Next[-1];
  double Level =
      Next == Points.end()
          ? Previous.Level
          : std::lerp(Previous.Level, Next->Level,
                      (Time - Previous.Time) / (Next->Time - Previous.Time));
  return Period ? Level * std::sin(2 * std::numbers::pi *
                                   (Time - Points[0].Time) / Period)
                : Level;
}

Shape::Shape(double BaseLevel, double Duration, std::vector<Component> Terms)
    : BaseLevel(BaseLevel), Duration(Duration), Components(std::move(Terms)),
      Breakpoints{Duration} {
  for (const Component &Term : Components)
    for (const Point &Breakpoint : Term.Points)
      if (Breakpoint.Time < Duration)
        Breakpoints.push_back(Breakpoint.Time);
  std::ranges::sort(Breakpoints);
}

double Shape::computeLevel(double Time) const {
  double Level = BaseLevel;
  for (const Component &Term : Components)
    Level += Term.computeLevel(Time);
  return Level;
}

double Shape::getNextBreakpoint(double Time) const {
  auto Next = std::ranges::upper_bound(Breakpoints, Time);
  return Next == Breakpoints.end() ? Duration : *Next;
}

bool Shape::isConstantAt(double Time) const {
  return std::ranges::all_of(Components, [&](const Component &Term) {
    auto Next = std::ranges::upper_bound(Term.Points, Time, {}, &Point::Time);
    if (Next == Term.Points.begin())
      return true;
    bool IsConstant =
        Next == Term.Points.end() || Next->Level == Next[-1].Level;
    return IsConstant && (!Term.Period || !Next[-1].Level);
  });
}

std::vector<Shape::Point> Shape::computePolyline() const {
  double Step = Duration;
  for (const Component &Term : Components)
    if (Term.Period)
      Step = std::min(Step, std::max(Term.Period / 64, Duration / 200'000));
  std::vector<Point> Points;
  for (double EndTime = 0; EndTime < Duration;) {
    double StartTime = std::exchange(EndTime, getNextBreakpoint(EndTime));
    size_t StepCount =
        isConstantAt(StartTime)
            ? 1
            : static_cast<size_t>(std::ceil((EndTime - StartTime) / Step));
    for (size_t I = 0; I < StepCount; ++I)
      Points.push_back(
          {StartTime + I * Step, computeLevel(StartTime + I * Step)});
    Points.push_back({EndTime, computeLevel(std::nextafter(EndTime, 0))});
  }
  return Points;
}

std::vector<LoadChange> Shape::findChanges() const {
  struct Plateau {
    double StartTime, EndTime, Level;
  };
  std::vector<Plateau> Plateaus;
  for (double EndTime = 0; EndTime < Duration;) {
    double StartTime = std::exchange(EndTime, getNextBreakpoint(EndTime));
    // Rounding errors can separate two breakpoints that should coincide.
    if (!isConstantAt(StartTime) || EndTime - StartTime < 1e-6)
      continue;
    if (!Plateaus.empty() && StartTime - Plateaus.back().EndTime < 1e-6 &&
        Plateaus.back().Level == computeLevel(StartTime))
      Plateaus.back().EndTime = EndTime;
    else
      Plateaus.push_back({StartTime, EndTime, computeLevel(StartTime)});
  }
  std::vector<LoadChange> Changes;
  for (size_t I = 1; I < Plateaus.size(); ++I)
    if (const Plateau &Previous = Plateaus[I - 1], &Current = Plateaus[I];
        Previous.Level != Current.Level)
      Changes.push_back({Previous.StartTime, Previous.EndTime,
                         Current.StartTime, Current.EndTime, Previous.Level,
                         Current.Level});
  return Changes;
}

double Pacer::advanceToArea(double TargetArea) {
  constexpr double Step = 1e-3;
  while (TargetArea >= Area + Level * (SegmentEnd - SegmentStart)) {
    if (SegmentEnd >= Load.Duration)
      return INFINITY;
    Area += Level * (SegmentEnd - SegmentStart);
    SegmentStart = SegmentEnd;
    SegmentEnd = Load.getNextBreakpoint(SegmentStart);
    if (!Load.isConstantAt(SegmentStart))
      SegmentEnd = std::min(SegmentEnd, SegmentStart + Step);
    Level = std::max(Load.computeLevel((SegmentStart + SegmentEnd) / 2), 0.0);
  }
  return SegmentStart + (TargetArea - Area) / Level;
}

} // namespace fire::load
