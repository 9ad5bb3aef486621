#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "generators/draw/dice.hpp"
#include "runner/kernel/causes.hpp"

namespace tensorlaws::detail {

/// Deals out the twists that the body's tensors allow, evenly, and keeps the score of each.
class TwistPlan {
 public:
  /// None, one, or at times several.
  std::vector<Twist> next(Dice& dice);

  /// Learns the tensors of a case, and counts it if it passed or was refused.
  void note(const Attempt& attempt);

  /// A twist that `precondition` rules out is sent until its own kind has failed on that tensor.
  void suspect(const Precondition& precondition);
  void note_failure(const Attempt& failed);

  /// No twist that it rules out is sent again.
  void avoid(const Precondition& precondition, bool is_known);

  /// A line for each kind of twist: passed, refused, failed or ruled out. The last names the
  /// tensors that passed with offsets past 2^31.
  std::string table() const;

 private:
  struct Target {
    /// Its amounts are drawn each time that it is sent.
    Twist twist;
    Int sent = 0;
    Int passed = 0;
    Int refused = 0;
    bool is_open = true;
    bool is_suspect = false;
  };

  struct Score {
    Int passed = 0;
    Int refused = 0;
    /// The names of tensors.
    std::set<std::string> failed = {};
    std::set<std::string> known = {};
    std::set<std::string> ruled_out = {};
  };

  Target* target_of(const Twist& twist);
  Target* least_sent(Dice& dice, bool for_several);
  void add_targets(const TensorNote& tensor);
  void apply(const Precondition& precondition, Target& target, bool closes, bool is_known);
  void add_further(std::vector<Twist>& twists, Dice& dice);
  void link_twins(std::vector<Twist>& twists) const;

  std::vector<Target> targets_;
  std::map<std::string, std::set<AllowedTwists>> seen_;
  /// Each with whether it is known. A tensor may first be drawn after they are.
  std::vector<std::pair<Precondition, bool>> avoided_;
  /// The tensors that a failure has shown to need one layout.
  std::vector<Precondition> twins_;
  std::array<Score, drawn_twist_kinds> scores_;
  Score own_layout_;
};

}  // namespace tensorlaws::detail
