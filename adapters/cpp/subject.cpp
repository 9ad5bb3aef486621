#include <tensorlaws/adapter/subject.hpp>

#include <algorithm>
#include <exception>
#include <new>

#include <fmt/format.h>

namespace tensorlaws::detail {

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

std::vector<std::string> notes_on_editions(const OpSet& named) {
  std::vector<std::string> notes;
  for (const Op& op : blank_ops()) {
    if (!named[op.index()]) continue;
    notes.push_back(
        fmt::format("The adapter's {} is not checked. If it is that operation, declare: static "
                    "constexpr int edition = {};",
                    name_of(op), edition_of(op.index())));
  }
  return notes;
}

std::vector<float> floats_of(const Values& values) {
  const std::vector<F32> cells = expand(values);
  std::vector<float> floats(cells.size());
  std::ranges::transform(cells, floats.begin(), &F32::value);
  return floats;
}

std::vector<F32> read_each(const Ints& dims, const std::function<F32(const op::Read&)>& read) {
  std::vector<F32> cells;
  if (std::ranges::count(dims, 0) > 0) return cells;
  op::Read request{Ints(dims.size(), 0)};
  while (true) {
    cells.push_back(read(request));
    std::size_t k = dims.size();
    for (; k > 0 && ++request.at[k - 1] == dims[k - 1]; --k) request.at[k - 1] = 0;
    if (k == 0) return cells;
  }
}

}  // namespace tensorlaws::detail
