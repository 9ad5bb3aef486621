#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <tensorlaws/core/error.hpp>
#include <tensorlaws/core/profile.hpp>
#include <tensorlaws/core/program.hpp>

namespace tensorlaws::detail {

/// What may be sent to a subject.
struct Scope {
  Profile profile = {};
  OpSet operations = OpSet().set();
  /// The most cells in one tensor.
  Int max_cells = 1 << 20;
  /// No edge, invalid request or extreme argument is sent.
  bool everyday = false;
  /// In Python a mask item with no entries looks like an empty list.
  bool empty_mask_items = true;
  Setups setups = {};
  /// It takes whole programs, and shows only their outputs.
  bool compiles = false;
  /// See `Declaration`.
  OpSet stand_ins = {};
  OpSet destinations = OpSet().set();
  /// As `max_cells`, for a huge program.
  Int max_huge_cells = 0;
  /// Why no huge program is drawn, if so.
  std::string no_huge_cases = {};
  /// See `Declaration`.
  bool widens_limits = false;
};

/// What the reference says of a step before any cell exists. A subject that departs from it is
/// stopped there, so that nothing reads through a wrong shape.
struct Forecast {
  std::optional<Error> refusal = {};
  /// Of the tensor that the step makes, or else of its input.
  Ints dims = {};
  /// The step is valid, but the profile lets a subject refuse it.
  bool may_refuse = false;
  /// The extents asked for multiply past the cell budget, so running out of memory is a refusal.
  bool oversized = false;
  /// The step may alias, and a later write could show whether it did.
  bool undecided = false;
  /// In a child, the bytes that an oversized step may map before its allocations fail. 0 is any.
  Int allowance = 0;
  /// In a huge program, the cells that the step reads, by their row-major indices in order.
  Ints samples = {};
};

/// A forecast for each step of a program.
using Forecasts = std::vector<Forecast>;

enum class Outcome {
  done,
  refused,
  unsupported,
  out_of_memory,
  /// It broke a rule that no observation shows, such as writing past a buffer.
  misbehaved,
  /// It raised what only a programming error raises, which is never a right refusal.
  blundered,
  /// The adapter lacks something that it needs, so no verdict on the library is possible.
  unusable,
};

/// What one step gave.
struct Observation {
  Outcome outcome = Outcome::done;
  int code = Expect::any_code;
  std::optional<Ints> dims = {};
  std::optional<Int> numel = {};
  std::optional<Elements> cells = {};
  std::optional<Bits> value = {};
  std::string message = {};
  /// The name of the tensor's element type, if the adapter tells it.
  std::string dtype = {};
  /// Where `cells` are, if they are only samples. A subject need not say.
  Ints samples = {};
};

/// Whether a step went as forecast, so that the next can safely run.
inline bool can_go_on(const Observation& seen, const Forecast& forecast) {
  if (forecast.refusal)
    return seen.outcome == Outcome::refused || seen.outcome == Outcome::out_of_memory;
  return seen.outcome == Outcome::done && (!seen.dims || *seen.dims == forecast.dims);
}

/// An observation for each step, up to the one where the subject was stopped.
using Trace = std::vector<Observation>;

/// Where a subject is, in memory that outlives its crash.
struct Progress {
  std::atomic<std::uint32_t> step = 0;
};

/// The language that a subject's steps are printed in.
enum class Language { cpp, python, json };

/// What a subject says of itself.
struct Declaration {
  Profile profile = {};
  OpSet operations = OpSet().set();
  /// Its process then serves many laws, where another subject's is often started afresh.
  bool slow_to_start = false;
  Language language = Language::cpp;
  /// What its author should know, such as that a function is passed over.
  std::vector<std::string> notes = {};
  Setups setups = {};
  bool compiles = false;
  /// The operations that the library lacks, and that its adapter builds from others. They serve as
  /// steps in other laws, and never count as checked.
  OpSet stand_ins = {};
  /// For each law, where the user gives no count.
  std::optional<Int> default_cases = {};
  /// It is a tool that rewrites programs, and what runs them is not on trial.
  bool optimises = false;
  /// The folder of the findings that come with its adapter, if any do.
  std::string findings = {};
  /// The operations that can write their result to a tensor which is given.
  OpSet destinations = {};
  bool takes_huge_programs = true;
  /// It keeps the wide limits in a huge program, in place of the spec's.
  bool widens_limits = false;
  /// The bytes that are free on its device, if it says.
  std::optional<Int> device_memory = {};
};

/// Anything that runs programs.
class Subject {
 public:
  virtual ~Subject() = default;

  /// Only a subject with no conventions of its own needs `profile`.
  virtual Trace run(const Program& program, const Forecasts& forecasts, const Profile& profile,
                    Progress& progress) = 0;

  virtual Declaration declaration() const = 0;
};

}  // namespace tensorlaws::detail
