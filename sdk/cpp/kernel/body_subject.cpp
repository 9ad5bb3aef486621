#include "sdk/cpp/kernel/body_subject.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <tensorlaws/adapter/subject.hpp>
#include <tensorlaws/reference/steps.hpp>

#include "runner/cases/setup_json.hpp"
#include "runner/explain/difference.hpp"
#include "runner/support/settings.hpp"
#include "runner/support/text.hpp"
#include "sdk/cpp/kernel/kernel_buffers.hpp"
#include "sdk/cpp/kernel/kernel_laws.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t most_integers = 64;
constexpr std::size_t longest_name = 32;
constexpr int most_draws = 20;

struct PastTheBudget {};

/// Where the integers of a run come from: `settled`, or else the dice, or else they are the least.
struct Source {
  Json settled = Json::object();
  std::optional<Draw> draw = {};
  Ints extents = {};
};

class BodyRun final : public KernelRun {
 public:
  BodyRun(const KernelBody& body, Source& source, Int max_cells, const Placements& placements,
          const Recipe& values, Progress& progress)
      : source_(source),
        room_(max_cells),
        progress_(progress),
        placed_(describe(placements)),
        buffers_(body.element, body.options.alignment, placements, values) {
    note();
  }

  Int extent(std::string_view name) override {
    const std::size_t k = extents_++;
    Int drawn = k < source_.extents.size() ? source_.extents[k] : 1;
    if (source_.draw && k >= source_.extents.size()) drawn = source_.draw->between(1, 9);
    return named(name, drawn, 1, std::numeric_limits<Int>::max());
  }

  Int integer(std::string_view name, Int low, Int high) override {
    if (low > high)
      throw UsageError(
          fmt::format("the range of {}, from {} to {}, is empty", in_quotes(name), low, high));
    Int drawn = 0;
    if (auto& draw = source_.draw) {
      const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
      drawn = span >> 62 != 0 ? static_cast<Int>(draw->bits())
                              : low + draw->position(static_cast<Int>(span) + 1);
    }
    return named(name, drawn, low, high);
  }

  const void* input(const Ints& dims, reference::Tensor& model) override {
    if (cell_count(dims) > room_) throw PastTheBudget{};
    room_ -= cell_count(dims);
    auto made = reference::filled(dims, {}, wide_limits);
    if (!made)
      throw UsageError(fmt::format("an input cannot have the shape {}: {}", bracketed(dims),
                                   to_string(made.error())));
    model = std::move(*made);
    return buffers_.input(model);
  }

  F32 constant(const void* value) override { return buffers_.constant(value); }
  void* output(const reference::Tensor& expected) override {
    expects_cells_ = expects_cells_ || !expected.cells.empty();
    return buffers_.output(expected);
  }

  KernelBuffers& buffers() { return buffers_; }
  const Json& integers() const { return integers_; }
  std::size_t extents() const { return extents_; }
  bool expects_cells() const { return expects_cells_; }

 private:
  Int named(std::string_view name, Int drawn, Int low, Int high) {
    // A name in a loop stands for many integers.
    std::string key(name);
    for (int n = 2; integers_.contains(key); ++n) key = fmt::format("{}#{}", name, n);
    if (integers_.size() == most_integers || Json(name).dump().size() > longest_name + 2)
      throw UsageError(fmt::format("a case may draw {} integers, with names of {} bytes",
                                   most_integers, longest_name));
    const Int value = std::clamp(source_.settled.value(key, drawn), low, high);
    integers_[key] = value;
    note();
    return value;
  }

  void note() {
    auto& text = progress_.note;
    *fmt::format_to_n(text.data(), text.size() - 1, "{}\n{}", integers_.dump(), placed_).out = '\0';
  }

  Source& source_;
  Int room_;
  Progress& progress_;
  std::string placed_;
  KernelBuffers buffers_;
  Json integers_ = Json::object();
  std::size_t extents_ = 0;
  bool expects_cells_ = false;
};

class BodySubject final : public Subject {
 public:
  explicit BodySubject(KernelBody body) : body_(std::move(body)) {}

  Trace run(const Program& program, const Forecasts& /*forecasts*/, const Profile& /*profile*/,
            Progress& progress) override {
    const std::uint32_t seed = std::get<op::Filled>(program.steps.at(0).op).value.bits();
    const Settings settings = settings_from_environment();
    try {
      // In a replay too, since a kernel with state may remember it.
      if (!extents_) extents_ = extents_in_the_least_case(settings.max_cells, progress);
      if (program.setup.options.empty()) {
        run_drawn(seed, *extents_, settings.max_cells, progress);
      } else {
        run_everywhere({choices_to_json(program.setup.options)}, seed, settings.max_replayed_cells,
                       progress);
      }
      return {{.dims = Ints{}}};
    } catch (const PastTheBudget&) {
      return {{.outcome = Outcome::unsupported,
               .message = "the inputs pass the cell budget (see TENSORLAWS_MAX_CELLS)"}};
    } catch (const UsageError& mistake) {
      return {{.outcome = Outcome::unusable, .message = mistake.what()}};
    } catch (const tl::bad_expected_access<Error>& refusal) {
      return {{.outcome = Outcome::unusable,
               .message = fmt::format("the reference refused a step of the model with {}, for {}",
                                      to_string(refusal.error()), progress.note.data())}};
    } catch (...) {
      return {observation_of_exception()};
    }
  }

  Declaration declaration() const override { return {}; }

 private:
  /// The extents are drawn together, as a shape, so their number must be known first.
  Int extents_in_the_least_case(Int max_cells, Progress& progress) const {
    Source least;
    BodyRun run(body_, least, max_cells, {}, {}, progress);
    try {
      body_.run(run);
    } catch (const Unsupported&) {
      return static_cast<Int>(run.extents());
    }
    run.buffers().verify();
    return static_cast<Int>(run.extents());
  }

  void run_drawn(std::uint32_t seed, Int rank, Int max_cells, Progress& progress) const {
    for (int draws = 1;; ++draws) {
      const Scope scope{.max_cells = std::max<Int>(max_cells >> (draws - 1), 1)};
      Draw draw(seed + (static_cast<std::uint64_t>(draws) << 32), scope, 0);
      const Ints extents = kernel_shape(draw, rank, {});
      try {
        return run_everywhere({Json::object(), draw, extents}, seed, max_cells, progress);
      } catch (const PastTheBudget&) {
        if (draws == most_draws) throw;
      }
    }
  }

  /// First on counted values, which are easy to read. Then on hard ones, at each placement.
  void run_everywhere(Source source, std::uint32_t seed, Int max_cells, Progress& progress) const {
    bool expects_cells = false;
    const auto run_once = [&](const Placements& placements, const Recipe& values) {
      BodyRun run(body_, source, max_cells, placements, values, progress);
      body_.run(run);
      run.buffers().verify();
      source.settled = run.integers();
      expects_cells = run.expects_cells();
      return run.buffers().cells();
    };
    using enum Recipe::Pattern;
    constexpr std::array patterns{mixed, special, normal, zeros, mixed};
    const std::size_t step = std::lcm(body_.element.size, body_.options.alignment);
    std::size_t turn = 0;
    for (const Placements& placements : placements_for(step, run_once({}, {})))
      run_once(placements, {patterns.at(turn++), 0, seed++});
    if (!expects_cells) throw Unsupported{"no output has a cell"};
  }

  KernelBody body_;
  std::optional<Int> extents_;
};

}  // namespace

std::shared_ptr<Subject> body_subject(KernelBody body) {
  return std::make_shared<BodySubject>(std::move(body));
}

Trial trial_carrying(const KernelDraw& draw) {
  Trial trial{{{{op::Filled{{}, F32::from_bits(draw.seed)}}}}, Forecasts(1)};
  for (const auto& [name, value] : draw.integers)
    trial.program.setup.options.push_back({name, std::to_string(value)});
  return trial;
}

void take_integers(std::string& last_words, KernelDraw& draw) {
  const std::size_t end = last_words.find('\n');
  const Json integers = Json::parse(last_words.substr(0, end), nullptr, false);
  if (!integers.is_object()) return;
  last_words.erase(0, end + 1);
  draw.integers.clear();
  for (const auto& named : integers.items())
    draw.integers.emplace_back(named.key(), to_integer(named.value()));
}

}  // namespace tensorlaws::detail
