// Parses a scenario file into plain values: the pages that users request, and
// the load as a function of time.
#pragma once

#include "load/core/Options.h"
#include "load/core/Random.h"
#include "load/results/Run.h"
#include "load/scenario/Shape.h"

#include <memory>
#include <optional>

namespace re2 {
class RE2;
} // namespace re2

namespace fire::load {

struct Target;

/// Text with ${name} placeholders.
struct Template {
  struct Segment {
    std::string Text;
    /// The variable that follows Text, or -1.
    int VariableIndex = -1;
  };
  std::vector<Segment> Segments;
};

/// A variable is sampled from its values at each use, until it is extracted
/// from a reply.
struct Variable {
  std::string Name;
  std::vector<std::string> Choices;
  std::optional<std::pair<int64_t, int64_t>> Range;
};

/// A random duration.
struct Delay {
  enum class Distribution { Fixed, Exponential, Normal };

  Nanos sampleDuration(Random &Rng) const;

  Distribution Kind = Distribution::Fixed;
  Nanos Mean = 0, Deviation = 0, Max = INT64_MAX / 4;
};

/// A weighted choice among pages.
struct PageChoice {
  static constexpr int Exit = -1;

  void addChoice(int PageIndex, double Weight);
  /// Returns Exit if Pages is empty.
  int samplePage(Random &Rng) const;

  std::vector<int> Pages;
  /// Prefix sums of the pages' weights.
  std::vector<double> CumulativeWeights;
};

struct Page {
  struct Extraction {
    int VariableIndex;
    std::shared_ptr<const re2::RE2> Pattern;
  };

  std::string Name, Location;
  std::vector<Template> RequestTokens;
  std::vector<std::pair<std::string, Template>> Headers;
  Template Body;
  std::vector<Extraction> Extractions;
  Delay ThinkTime;
  PageChoice NextPage;
};

struct Scenario {
  /// The unit of the shape's level.
  enum class Model {
    Users,    ///< Closed: concurrent users; each waits for its reply.
    Requests, ///< Open: requests per second, independent of replies.
    Visits,   ///< Open: new users per second; each browses until it exits.
    Speed,    ///< The replay speed of a trace, relative to the original.
  };

  /// ${user} is the number of the user, or of the visit in an open model.
  static constexpr int UserVariable = 0;

  Model LoadModel = Model::Users;
  Shape Load;
  bool HasPoissonArrivals = false;
  std::vector<Page> Pages;
  PageChoice EntryPage;
  /// The TPC-W mixes have no exit: a visit ends when it returns to EntryPage.
  bool EndsAtEntry = false;
  std::vector<Variable> Variables;
  std::optional<Delay> AbandonTimeout;
  fs::path TraceFile;
};

Scenario readScenario(const fs::path &File);

Run runScenario(const Scenario &Spec, const Target &Server,
                const DriverOptions &Options);

} // namespace fire::load
