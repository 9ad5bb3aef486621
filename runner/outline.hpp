#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <tensorlaws/core/subject.hpp>

namespace tensorlaws::detail {

/// A program with its forecasts: ready to be run and judged.
struct Trial {
  Program program;
  Outline outline = {};
};

/// Each undecided step doubles the ways in which a trace can be right.
inline constexpr std::size_t generated_undecided_limit = 4;
inline constexpr std::size_t replayed_undecided_limit = 12;

/// Follows a program's shapes and sharing step by step, with no cell computed.
class Outliner {
 public:
  explicit Outliner(const Scope& scope, std::size_t undecided_limit = generated_undecided_limit)
      : scope_(scope), undecided_limit_(undecided_limit) {}

  /// A tensor that `step` takes and that no step has made, if there is one.
  std::optional<Slot> missing_input(const Step& step) const;

  Forecast forecast(const Step& step) const;

  /// Why `step` may not be sent to the subject, if so.
  std::optional<std::string> objection(const Step& step, const Forecast& forecast) const;

  /// Why the reference cannot say what the cells are after `step`, if so.
  std::optional<std::string> indeterminacy(const Step& step, const Forecast& forecast) const;

  void add(const Step& step, Forecast forecast);

  std::size_t undecided() const { return undecided_; }
  const Outline& outline() const& { return outline_; }
  Outline outline() && { return std::move(outline_); }

 private:
  struct Made {
    Ints dims;
    /// The step that made the buffer which it might share.
    std::size_t family = 0;
    bool broadcast = false;
  };

  const Made& made(Slot slot) const { return tensors_.at(index_of(slot)).value(); }

  const Scope& scope_;
  std::size_t undecided_limit_;
  std::size_t undecided_ = 0;
  std::vector<std::optional<Made>> tensors_;
  /// The steps that may alias and that no write has followed yet, each with its family.
  std::vector<std::pair<std::size_t, std::size_t>> unsettled_;
  Outline outline_;
};

/// `program` as a trial, or why it may not be sent.
tl::expected<Trial, std::string> admit(Program program, const Scope& scope,
                                       std::size_t undecided_limit = generated_undecided_limit);

/// Whether the cost of `step` grows with its tensor.
bool moves_every_cell(const Step& step);

/// The cells that the steps of `trial` make or read: a measure of its time and memory.
Int cells_touched(const Trial& trial);

}  // namespace tensorlaws::detail
