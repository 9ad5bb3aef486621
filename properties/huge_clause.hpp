#pragma once

#include "properties/clause.hpp"
#include "runner/search/law.hpp"

// What laws/huge.cpp is written with.
namespace tensorlaws::detail {

/// Writes one huge program, at no particular size. Its one long extent is `length`, and each
/// position is within a few of 0 or of that. So it can be rescaled to either side of a threshold.
class HugeScript : public Script, public Dice {
 public:
  static constexpr Int length = 1 << 20;

  /// Shapes are chosen to suit a tensor of `cells`.
  HugeScript(const Scope& scope, std::uint64_t seed, Int cells, bool favours_the_last_axis);

  const Profile& profile() const { return profile_; }
  bool gives_a_view(const Op& op) const;

  /// The long extent, and then others that would make a slab of a cube.
  Ints block();
  /// A few dozen rows, which an index list can name one by one, and then the long extent.
  Ints rows();
  /// The long extent, after any unit axes that the profile demands.
  Ints line();

  /// The axis that an operation on a tensor of shape `dims` is to work along.
  Int axis(const Ints& dims);
  /// A few different positions at both ends of the long axis, in no order.
  Ints positions();
  /// Each position of a short axis once, in no order.
  Ints shuffled(Int extent);

  Named source(const Ints& dims);
  /// A value that no source has.
  F32 mark() { return static_cast<float>(cycle_length + between(1, 20)); }

  /// Applies `op`, and looks at the result.
  void show(const Named& input, Op op);
  /// The same, after a copy if the result may be a view.
  void show_a_copy(const Named& input, Op op);

 private:
  const Profile& profile_;
  bool compiles_;
  Int cells_;
  bool favours_the_last_axis_;
  std::uint32_t sources_ = 0;
};

/// One way to make a request on a huge tensor.
using HugeForm = std::function<void(HugeScript&)>;

/// A huge law. The thresholds come in two pairs: those of a default run, and those of `--huge`.
struct HugeClause {
  std::string_view name;
  std::string_view statement;
  Needs needs;
  /// It is sent on both sides of each threshold.
  HugeForm usual;
  /// One axis is past the higher threshold of each pair.
  HugeForm along_one_axis = {};
  /// Each is past the lower threshold of each pair. Most are so in the input or the result alone.
  std::vector<HugeForm> others = {};
  /// The law is left out where this operation gives a view, since no cell then moves.
  std::optional<Op> unless_a_view = {};
  /// Its thresholds are the subject's own limit on cells, and a case past that is to be refused.
  bool is_about_limits = false;
};

using Obstacle = std::function<std::optional<std::string>(const Scope&)>;

/// `lack` says which of the clause's needs a scope does not meet.
Law law_of(const HugeClause& clause, const Obstacle& lack);

namespace huge_laws {
std::vector<HugeClause> family();
}

}  // namespace tensorlaws::detail
