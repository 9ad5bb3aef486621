#include "runner/kernel/chooser.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include <fmt/format.h>

#include <tensorlaws/reference/steps.hpp>

#include "runner/support/settings.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int most_lengths = Int{1} << 24;

void require_range(std::string_view name, Int low, Int high) {
  if (low <= high) return;
  throw UsageError(
      fmt::format("the range of {}, from {} to {}, is empty", in_quotes(name), low, high));
}

/// The entries of a settled list, each moved into the range and off any that it may not repeat.
Ints fitted_indices(Ints list, Int count, Int extent, const IndexOptions& options) {
  list.resize(count);
  std::unordered_set<Int> taken;
  Int first_free = 0;
  for (Int& entry : list) {
    if (entry == options.skip) continue;
    const bool from_the_end = options.negative && entry < 0;
    Int position = std::clamp<Int>(from_the_end ? entry + extent : entry, 0, extent - 1);
    while (options.distinct && !taken.insert(position).second) position = first_free++;
    entry = from_the_end ? position - extent : position;
  }
  return list;
}

std::vector<std::string> index_traits(const std::string& name, Ints list,
                                      const IndexOptions& options) {
  std::vector<std::string> traits;
  if (options.skip && std::erase(list, *options.skip) > 0)
    traits.push_back("a skipped entry in " + name);
  if (std::ranges::any_of(list, [](Int entry) { return entry < 0; }))
    traits.push_back("a negative entry in " + name);
  if (!std::ranges::is_sorted(list)) traits.push_back("a falling entry in " + name);
  if (options.distinct) return traits;
  std::ranges::sort(list);
  if (std::ranges::adjacent_find(list) != list.end())
    traits.push_back("a repeated entry in " + name);
  return traits;
}

}  // namespace

template <class Value>
std::string Chooser::key_for(std::string_view name, const ByName<Value>& taken) const {
  if (taken.size() == most_draws_of_a_kind) {
    throw UsageError(fmt::format("a case may draw {} integers, and as many choices and lists",
                                 most_draws_of_a_kind));
  }
  std::string key(name);
  for (int n = 2; find_named(taken, key); ++n) key = fmt::format("{}#{}", name, n);
  return key;
}

Int Chooser::note_integer(std::string key, Int value, Int least, bool is_size) {
  if (journal_) journal_->integer(key, value, least, is_size);
  return drawn_.integers.emplace_back(std::move(key), value).second;
}

Int Chooser::extent(std::string_view name, const ExtentOptions& options) {
  const Int unit = options.multiple_of;
  if (unit < 1 || options.min < 0) {
    throw UsageError(fmt::format("{} needs a min of 0 or more, and a multiple_of of 1 or more",
                                 in_quotes(name)));
  }
  const Int most = options.max / unit * unit;
  require_range(name, options.min, options.max < 0 ? options.max : most);
  const Int least = options.min + (unit - options.min % unit) % unit;
  std::string key = key_for(name, drawn_.integers);
  const Int* settled = find_named(settled_.integers, key);
  const Int value = settled  ? std::clamp(*settled / unit * unit, least, most)
                    : sizes_ ? sizes_->extent(least, most, unit)
                             : least;
  return note_integer(std::move(key), value, least, true);
}

Int Chooser::integer(std::string_view name, Int low, Int high) {
  require_range(name, low, high);
  std::string key = key_for(name, drawn_.integers);
  const Int* settled = find_named(settled_.integers, key);
  const Int value = settled ? *settled : sizes_ ? sizes_->integer(low, high) : 0;
  return note_integer(std::move(key), std::clamp(value, low, high), std::clamp<Int>(0, low, high),
                      false);
}

std::size_t Chooser::choice(std::string_view name, std::span<const std::string> given) {
  if (given.empty())
    throw UsageError(fmt::format("{} has nothing to choose from", in_quotes(name)));
  // Two values may print alike.
  std::vector<std::string> labels;
  std::set<std::string_view> seen;
  for (const std::string& label : given)
    labels.push_back(seen.insert(label).second ? label
                                               : fmt::format("{}#{}", label, labels.size()));
  std::string key = key_for(name, drawn_.choices);
  std::size_t chosen = 0;
  if (const std::string* settled = find_named(settled_.choices, key)) {
    chosen = (std::ranges::find(labels, *settled) - labels.begin()) % labels.size();
  } else if (sizes_) {
    chosen = sizes_->choice(labels.size());
  }
  if (journal_) journal_->choice(key, std::span(labels).first(chosen + 1));
  drawn_.choices.emplace_back(std::move(key), labels[chosen]);
  return chosen;
}

Ints Chooser::lengths(std::string_view name, Int count, const LengthOptions& options) {
  if (count < 0 || options.min < 0)
    throw UsageError(fmt::format("{} needs a count and a min of 0 or more", in_quotes(name)));
  require_range(name, options.min, options.max);
  if (count > most_lengths) throw Redraw{"there are too many lengths", Redraw::Because::too_large};
  std::string key = key_for(name, drawn_.lists);
  const Ints* settled = find_named(settled_.lists, key);
  Ints list = settled ? *settled : sizes_ ? sizes_->lengths(count, options) : Ints();
  list.resize(count);
  for (Int& length : list) length = std::clamp(length, options.min, options.max);
  if (journal_) {
    std::vector<std::string> traits;
    if (count > 0 && std::ranges::min(list) != std::ranges::max(list))
      traits.push_back("unequal " + key);
    journal_->list(key, list, traits, true);
  }
  return drawn_.lists.emplace_back(std::move(key), std::move(list)).second;
}

Ints Chooser::indices(std::string_view name, const Ints& dims, IndexRange range,
                      const IndexOptions& options) {
  const Int count = cell_count(dims);
  if (count > 0 && range.extent < (options.distinct ? count : 1))
    throw Redraw{fmt::format("{} has more entries than there are positions", in_quotes(name))};
  std::string key = key_for(name, drawn_.lists);
  const Ints* settled = find_named(settled_.lists, key);
  const std::uint64_t seed = std::uint64_t{settled_.seed} << 8 | drawn_.lists.size();
  Ints list = !settled && sizes_
                  ? kernel_indices(seed, dims, range.extent, range.row, options)
                  : fitted_indices(settled ? *settled : Ints(), count, range.extent, options);
  if (journal_) journal_->list(key, list, index_traits(key, list, options), false);
  return drawn_.lists.emplace_back(std::move(key), std::move(list)).second;
}

}  // namespace tensorlaws::detail
