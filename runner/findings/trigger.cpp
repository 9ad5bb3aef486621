#include "runner/findings/trigger.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <vector>

namespace tensorlaws::detail {
namespace {

/// A failure outside a trigger is another defect's, if those come so many times more rarely.
constexpr double rarity_of_another_defect = 8;
/// A trait is needed if, by chance, so many failures would have lacked it.
constexpr double least_evidence = 12;
/// Shrinking has already shown that the case can be no smaller.
constexpr double least_evidence_for_a_size = 3;
/// Each trait may be wrong, so it must rule out a fair share of the passes.
constexpr double least_gain = 0.15;
constexpr int most_traits_added = 4;
constexpr Int plenty_of_failures = 100;

struct Tally {
  double failures = 0;
  double passes = 0;

  double rate() const { return failures / std::max(failures + passes, 1.0); }
};

using Tallies = std::array<Tally, 3>;

Tallies tallies_of(std::span<const Sample> samples, auto counts) {
  Tallies tallies;
  for (const Sample& sample : samples) {
    Tally& tally = tallies.at(static_cast<std::size_t>(sample.source));
    if (counts(sample)) ++(sample.fails ? tally.failures : tally.passes);
  }
  return tallies;
}

/// The type, or the value of the same option, that `held` has.
std::string sibling_of(const std::string& trait, const Traits& held) {
  const std::string lead = trait.substr(0, trait.find(trait.starts_with("type ") ? ' ' : '=') + 1);
  const auto sibling = held.lower_bound(lead);
  return sibling != held.end() && sibling->starts_with(lead) ? *sibling : "";
}

/// `traits`, changed as little as will make `held` have them all.
Traits admitting(const Traits& traits, const Traits& held) {
  Traits broader;
  for (const std::string& trait : traits) {
    if (has_all(held, {trait})) {
      broader.insert(trait);
    } else if (is_of_the_setup(trait) && sibling_of(trait, held) != trait_of(Dtype::f32)) {
      broader.insert(trait + " or " + sibling_of(trait, held));
    }
  }
  return broader;
}

bool fails_as_readily(const Traits& broader, const Traits& traits,
                      std::span<const Sample> samples) {
  const Tallies inside =
      tallies_of(samples, [&](const Sample& one) { return has_all(one.traits, traits); });
  const Tallies beside = tallies_of(samples, [&](const Sample& one) {
    return has_all(one.traits, broader) && !has_all(one.traits, traits);
  });
  const auto is_close = [&](Source source) {
    const auto k = static_cast<std::size_t>(source);
    return beside.at(k).failures > 0 && inside.at(k).failures > 0 &&
           rarity_of_another_defect * beside.at(k).rate() >= inside.at(k).rate();
  };
  return is_close(Source::drawn) || is_close(Source::nearby);
}

}  // namespace

bool is_a_size(const std::string& trait) {
  const std::size_t past = trait.find("past ");
  return trait == "past a tile" || trait == "long axis" || trait.starts_with("rank above") ||
         (past != trait.npos && std::isdigit(static_cast<unsigned char>(trait[past + 5])) != 0);
}

bool is_of_the_operand(const std::string& trait) {
  return trait.starts_with("after ") || trait == "strided operand";
}

Traits generalised(Traits presumed, std::span<const Sample> samples, bool for_all,
                   const Traits& plainest) {
  std::set<std::pair<Traits, Traits>> refused;
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const Sample& sample : samples) {
      if (!sample.fails || has_all(sample.traits, presumed)) continue;
      const Traits broader = admitting(presumed, sample.traits);
      if (refused.contains({presumed, broader})) continue;
      const bool is_slight = std::ranges::all_of(presumed, [&](const std::string& trait) {
        return broader.contains(trait) || is_a_size(trait) ||
               (is_of_the_setup(trait) && !plainest.contains(sibling_of(trait, sample.traits)));
      });
      if (for_all || is_slight || fails_as_readily(broader, presumed, samples)) {
        presumed = broader;
        has_changed = true;
      } else {
        refused.emplace(presumed, broader);
      }
    }
  }
  return presumed;
}

Traits narrowed(Traits traits, std::span<const Sample> samples) {
  const auto is_inside = [&](const Sample& one) {
    return one.fails && has_all(one.traits, traits);
  };
  // With failures enough, the best measure of size can be told from the one that was presumed.
  if (std::ranges::count_if(samples, is_inside) >= plenty_of_failures)
    std::erase_if(traits, is_a_size);
  std::vector<Sample> inside(samples.begin(), samples.end());
  std::erase_if(inside, [&](const Sample& one) { return !has_all(one.traits, traits); });
  std::optional<Traits> shared;
  for (const Sample& sample : inside) {
    if (!sample.fails) continue;
    if (!shared) shared = sample.traits;
    std::erase_if(*shared, [&](const std::string& one) { return !sample.traits.contains(one); });
  }
  for (int added = 0; shared && added < most_traits_added; ++added) {
    const Tallies all = tallies_of(inside, [](const Sample&) { return true; });
    const std::string* best = nullptr;
    double most = 0;
    for (const std::string& trait : *shared) {
      const Tallies lacking =
          tallies_of(inside, [&](const Sample& one) { return !one.traits.contains(trait); });
      double evidence = 0;
      double gain = 0;
      for (std::size_t k = 0; k < all.size(); ++k) {
        evidence += all.at(k).rate() * lacking.at(k).passes;
        gain = std::max(gain, lacking.at(k).passes / std::max(all.at(k).passes, 1.0));
      }
      const double needed = is_a_size(trait) ? least_evidence_for_a_size : least_evidence;
      if (evidence < needed || evidence <= most || gain < least_gain) continue;
      best = &trait;
      most = evidence;
    }
    if (!best) break;
    traits.insert(*best);
    std::erase_if(inside, [&](const Sample& one) { return !one.traits.contains(*best); });
  }
  return traits;
}

}  // namespace tensorlaws::detail
