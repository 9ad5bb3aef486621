#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tensorlaws/core/subject.hpp>
#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws::detail {

/// A program with its forecasts: ready to be run and judged.
struct Trial {
  Program program;
  Forecasts forecasts = {};
};

/// Each undecided step doubles the ways in which a trace can be right.
inline constexpr std::size_t generated_undecided_limit = 4;
inline constexpr std::size_t replayed_undecided_limit = 12;

/// Follows a program's shapes and sharing step by step, with no cell computed.
class Forecaster {
 public:
  explicit Forecaster(const Scope& scope, std::size_t undecided_limit = generated_undecided_limit)
      : scope_(scope), undecided_limit_(undecided_limit), shapes_(scope.profile.limits) {}

  const ShapeWalker& shapes() const { return shapes_; }

  Forecast forecast(const Step& step) const;

  /// Why `step` may not be sent to the subject, if so.
  std::optional<std::string> objection(const Step& step, const Forecast& forecast) const;

  /// Why the reference cannot say what the cells are after `step`, if so.
  std::optional<std::string> indeterminacy(const Step& step, const Forecast& forecast) const;

  void add(const Step& step, Forecast forecast);

  std::size_t undecided() const { return undecided_; }
  const Forecasts& forecasts() const { return forecasts_; }
  /// No step may be added after this.
  Forecasts take_forecasts() { return std::exchange(forecasts_, {}); }

 private:
  struct Storage {
    /// The step that made the buffer which a tensor might share.
    std::size_t buffer = 0;
    /// It might name a cell twice.
    bool repeats = false;
  };

  const Storage& storage(Slot slot) const { return storage_.at(index_of(slot)); }

  const Scope& scope_;
  std::size_t undecided_limit_;
  std::size_t undecided_ = 0;
  ShapeWalker shapes_;
  std::vector<Storage> storage_;
  /// The steps that may alias and that no write has followed yet, each with its buffer.
  std::vector<std::pair<std::size_t, std::size_t>> unsettled_;
  Forecasts forecasts_;
};

/// All that a subject which declares this may be sent.
Scope scope_of(const Declaration& declaration, Int max_cells);

/// `program` as a trial, or why it may not be sent.
tl::expected<Trial, std::string> admit(Program program, const Scope& scope,
                                       std::size_t undecided_limit = generated_undecided_limit);

/// Whether the cost of `step` grows with its tensor.
bool moves_every_cell(const Step& step);

/// The cells that the steps of `trial` make or read: a measure of its time and memory.
Int cells_touched(const Trial& trial);

}  // namespace tensorlaws::detail
