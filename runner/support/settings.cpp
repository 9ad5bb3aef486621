#include "runner/support/settings.hpp"

#include <charconv>
#include <cstdlib>
#include <limits>
#include <map>
#include <random>

#include <fmt/format.h>

#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

/// Reads a number from the front of `text`, and leaves the rest.
template <class Number>
std::optional<Number> take(std::string_view& text) {
  Number number{};
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(rest - text.data());
  return number;
}

[[noreturn]] void reject(std::string_view origin, std::string_view text, std::string_view wanted) {
  throw UsageError(fmt::format("{}: {} is not {}", origin, in_quotes(text), wanted));
}

std::uint64_t& random_seed() {
  static std::uint64_t drawn = std::random_device()();
  return drawn;
}

}  // namespace

void redraw_random_seed() { random_seed() = std::random_device()(); }

void set_max_cells(Settings& settings, Int cells) {
  settings.max_cells = cells;
  settings.has_max_cells = true;
  settings.max_replayed_cells =
      std::max(cells * (replayed_cells / cells_of_any_type), replayed_cells);
}

std::uint64_t parse_seed(std::string_view text, std::string_view origin) {
  if (text == "random") return random_seed();
  std::string_view rest = text;
  const auto seed = take<std::uint64_t>(rest);
  if (!seed || !rest.empty()) reject(origin, text, "a whole number below 2^64, or \"random\"");
  return *seed;
}

Int parse_count(std::string_view text, std::string_view origin, Int most) {
  std::string_view rest = text;
  const auto count = take<Int>(rest);
  if (!count || !rest.empty() || *count < 1 || *count > most) {
    reject(origin, text, fmt::format("a whole number from 1 to {}", most));
  }
  return *count;
}

Seconds parse_duration(std::string_view text, std::string_view origin) {
  const std::map<std::string_view, double> units{
      {"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}};
  std::string_view unit = text;
  const auto amount = take<double>(unit);
  if (!amount || !units.contains(unit) || !(*amount > 0 && *amount < 1e9)) {
    reject(origin, text, "a time such as 500ms, 60s, 5m or 1h");
  }
  return Seconds(*amount * units.at(unit));
}

std::string variables_for_replay(const Settings& settings) {
  const Settings usual;
  std::string text;
  if (settings.max_cells > cells_of_any_type)
    text += fmt::format("TENSORLAWS_MAX_CELLS={} ", settings.max_cells);
  if (settings.deadline != usual.deadline)
    text += fmt::format("TENSORLAWS_DEADLINE={:g}s ", settings.deadline.count());
  if (settings.memory_mib != usual.memory_mib)
    text += fmt::format("TENSORLAWS_MEMORY_MIB={} ", settings.memory_mib);
  if (!settings.isolate) text += "TENSORLAWS_ISOLATE=0 ";
  return text;
}

Settings settings_from_environment(Settings settings) {
  const auto with = [](const char* name, auto use) {
    if (const char* text = std::getenv(name); text && *text) use(std::string_view(text), name);
  };
  constexpr Int most = std::numeric_limits<int>::max();
  with("TENSORLAWS_SEED", [&](auto text, auto name) { settings.seed = parse_seed(text, name); });
  with("TENSORLAWS_CASES", [&](auto text, auto name) {
    settings.cases = parse_count(text, name, most);
    settings.has_cases = true;
  });
  with("TENSORLAWS_MAX_CELLS",
       [&](auto text, auto name) { set_max_cells(settings, parse_count(text, name, most)); });
  with("TENSORLAWS_MEMORY_MIB",
       [&](auto text, auto name) { settings.memory_mib = parse_count(text, name, most); });
  with("TENSORLAWS_DEADLINE",
       [&](auto text, auto name) { settings.deadline = parse_duration(text, name); });
  const auto flag = [&](const char* variable, bool& setting) {
    with(variable, [&](auto text, auto name) {
      if (text != "0" && text != "1") reject(name, text, "0 or 1");
      setting = text == "1";
    });
  };
  flag("TENSORLAWS_ISOLATE", settings.isolate);
  flag("TENSORLAWS_SHRINK", settings.shrinks);
  flag("TENSORLAWS_STRICT", settings.strict);
  flag("TENSORLAWS_EVERYDAY", settings.everyday);
  flag("TENSORLAWS_HUGE", settings.huge);
  with("TENSORLAWS_SAVE", [&](auto text, auto) { settings.save = text; });
  with("TENSORLAWS_KNOWN", [&](auto text, auto) { settings.known = {text}; });
  with("TENSORLAWS_REPLAY", [&](auto text, auto) { settings.replay = text; });
  if (settings.shrinks && !settings.replay)
    throw UsageError("TENSORLAWS_SHRINK needs the files to shrink in TENSORLAWS_REPLAY");
  return settings;
}

}  // namespace tensorlaws::detail
