#include <tensorlaws/adapter/subject.hpp>

#include <algorithm>
#include <exception>
#include <new>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>
#include <unistd.h>
#include <array>
#include <fstream>

#include "runner/cases/setup_json.hpp"
#include "runner/support/settings.hpp"

namespace tensorlaws::detail {

Misbehaved wrong_piece_count(std::size_t pieces, std::size_t sizes) {
  return {fmt::format("it gave {} pieces for {} sizes", pieces, sizes)};
}

Observation observation_of_exception() {
  try {
    throw;
  } catch (const Refused& refused) {
    return {Outcome::refused, refused.code};
  } catch (const Unsupported& unsupported) {
    return {.outcome = Outcome::unsupported, .message = unsupported.reason};
  } catch (const Misbehaved& misbehaved) {
    return {.outcome = Outcome::misbehaved, .message = misbehaved.what};
  } catch (const std::bad_alloc&) {
    return {Outcome::out_of_memory};
  } catch (const std::exception& error) {
    return {.outcome = Outcome::refused, .message = error.what()};
  } catch (...) {
    return {Outcome::refused};
  }
}

bool can_go_on(const Observation& seen, const Forecast& forecast) {
  if (forecast.refusal) {
    return seen.outcome == Outcome::refused || seen.outcome == Outcome::out_of_memory;
  }
  return seen.outcome == Outcome::done && (!seen.dims || *seen.dims == forecast.dims);
}

std::vector<std::string> notes_on(const OpSet& hidden, const OpSet& unseen) {
  std::vector<std::string> notes;
  std::vector<std::string_view> unseen_names;
  for (const Op& op : blank_ops()) {
    if (unseen[op.index()]) unseen_names.push_back(name_of(op));
    if (hidden[op.index()]) {
      notes.push_back(fmt::format("The adapter's {} is no public function, so it is not checked.",
                                  name_of(op)));
    }
  }
  if (unseen.none()) return notes;
  notes.push_back(
      fmt::format("The adapter is final, so a function with a wrong signature looks absent. "
                  "Remove `final` to have the compiler name it. These were not found: {}.",
                  fmt::join(unseen_names, ", ")));
  return notes;
}

AllocationCap::AllocationCap(Int bytes) {
  if (bytes == 0) return;
  // On top of what is mapped already, which under a sanitizer is terabytes.
  std::array<rlim_t, 6> pages{};
  std::ifstream statm("/proc/self/statm");
  for (rlim_t& field : pages) statm >> field;
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit_before_ = limit.rlim_cur;
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, pages.back() * getpagesize() + bytes);
  setrlimit(RLIMIT_DATA, &limit);
}

AllocationCap::~AllocationCap() {
  if (!limit_before_) return;
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = *limit_before_;
  setrlimit(RLIMIT_DATA, &limit);
}

void for_each_read(const Ints& dims, const std::function<void(const op::Read&)>& use) {
  if (std::ranges::count(dims, 0) > 0) return;
  op::Read request{Ints(dims.size(), 0)};
  while (true) {
    use(request);
    std::size_t k = dims.size();
    for (; k > 0 && ++request.at[k - 1] == dims[k - 1]; --k) request.at[k - 1] = 0;
    if (k == 0) return;
  }
}

Choices choices_of(const Setup& setup) {
  Choices choices;
  for (const Choice& choice : setup.options) {
    const Json json = Json::parse(choice.value);
    choices.values[choice.name] = json.is_string()    ? OptionValue(to_text(json))
                                  : json.is_boolean() ? OptionValue(to_flag(json))
                                                      : OptionValue(to_integer(json));
  }
  return choices;
}

Variety variety_of(Dtype dtype, const std::vector<Option>& options) {
  Json lists = Json::object();
  for (const auto& [name, values] : options) {
    Json& list = lists[name] = Json::array();
    for (const OptionValue& value : values)
      std::visit([&](const auto& one) { list.push_back(one); }, value);
  }
  try {
    return {{dtype}, to_option_lists(lists)};
  } catch (const BadValue& error) {
    throw UsageError(std::string("the adapter's options: ") + error.what());
  }
}

}  // namespace tensorlaws::detail
