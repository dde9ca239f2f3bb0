// Renders load results as terminal text, HTML or CSV.
#pragma once

#include "load/results/Results.h"

namespace fire::load {

struct TraceStatistics;

// If Summaries is empty, these render only the plan.
std::string toText(const Plan &LoadPlan, const std::vector<Summary> &Summaries);
std::string toHtml(const Plan &LoadPlan, const std::vector<Summary> &Summaries);
std::string toCsv(const Plan &LoadPlan, const std::vector<Summary> &Summaries);

// The first trace is the original.
std::string toText(const std::vector<TraceStatistics> &Traces);
std::string toHtml(const std::vector<TraceStatistics> &Traces);

} // namespace fire::load
