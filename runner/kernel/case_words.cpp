#include "runner/kernel/case_words.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tensorlaws/core/special_values.hpp>

#include "runner/explain/abridge.hpp"
#include "runner/explain/difference.hpp"
#include "runner/explain/report.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::size_t most_entries_shown = 16;
constexpr Int longest_short_axis = 65'535;

std::string entries_in_words(const Ints& list) {
  if (list.size() <= most_entries_shown) return bracketed(list);
  return fmt::format("[{}, and {} more]",
                     fmt::join(std::span(list).first(most_entries_shown), ", "),
                     list.size() - most_entries_shown);
}

std::string twist_in_words(const Twist& twist, const TensorNote& tensor) {
  const std::string_view name = twist_names.at(static_cast<std::size_t>(twist.kind));
  switch (twist.kind) {
    case TwistKind::offset:
      return fmt::format("offset: {} bytes past alignment", tensor.misalignment);
    case TwistKind::far_pool:
      return fmt::format("far pool: {} more rows come first", tensor.pool_rows);
    case TwistKind::swapped:
    case TwistKind::strides:
      return std::string(name);
    default:
      return fmt::format("{} on axis {}", name, twist.axis);
  }
}

std::string tensors_in_words(const Attempt& attempt) {
  std::size_t widest = 0;
  for (const TensorNote& tensor : attempt.tensors) widest = std::max(widest, tensor.name.size());
  std::string text;
  for (const TensorNote& tensor : attempt.tensors) {
    std::string line = fmt::format("{:{}}  {} {}, strides {}", tensor.name, widest, tensor.type,
                                   bracketed(tensor.dims), bracketed(tensor.strides));
    if (const Ints* list = find_named(attempt.draw.lists, tensor.name))
      line += ", holds " + entries_in_words(*list);
    if (!tensor.like.empty()) line += ", like " + tensor.like;
    for (const Twist& twist : attempt.draw.twists)
      line += twist.tensor == tensor.name ? "  <-- " + twist_in_words(twist, tensor) : "";
    text += indented(line, "    ");
  }
  return text;
}

/// For a tensor whose only preconditions are the `KernelOptions` of its check.
std::string option_for(const Precondition& precondition, const Attempt& failed) {
  const Twist& twist = failed.draw.twists.at(0);
  if (precondition.kind == Precondition::Kind::align)
    return fmt::format("pass {{.alignment = {}}}", precondition.value);
  if (precondition.kind == Precondition::Kind::positive_strides)
    return "pass {.positive_strides = true}";
  const bool is_last = twist.axis + 1 == std::ssize(failed.tensor(twist.tensor)->dims);
  return is_last ? "pass {.dense_last_axis = true}" : "";
}

std::string spelled(std::string_view keyword, const std::string& value, Language language) {
  if (language != Language::python) return fmt::format("{{.{} = {}}}", keyword, value);
  return fmt::format("{}={}", keyword,
                     value == "false"  ? "False"
                     : value == "true" ? "True"
                                       : value);
}

std::string given(const std::string& to, std::string_view keyword, const std::string& value,
                  Language language) {
  return printable(fmt::format("give {} {}", to, spelled(keyword, value, language)));
}

std::string or_else(std::string_view keyword, const std::string& value, Language language) {
  return ", or the wider " + spelled(keyword, value, language);
}

std::string keyword_for_plain(const Attempt& failed, Language language) {
  for (const auto& [name, value] : failed.draw.integers) {
    if (value > longest_short_axis && value < 2 * longest_short_axis && failed.cells() >= value)
      return given(name, "max", std::to_string(longest_short_axis), language);
  }
  if (language != Language::python || !has_hard_values(failed.draw)) return {};
  for (const ValueField& field : value_fields) {
    if ((failed.fault.specials & field.values) != 0)
      return given("the decorator", field.name, "false", language);
  }
  return {};
}

}  // namespace

std::string choices_in_words(const Attempt& attempt) {
  std::vector<std::string> parts;
  const KernelDraw& draw = attempt.draw;
  for (const auto& [name, value] : draw.integers)
    parts.push_back(fmt::format("{} = {}", name, value));
  for (const auto& [name, list] : draw.lists) {
    if (!attempt.tensor(name))
      parts.push_back(fmt::format("{} = {}", name, entries_in_words(list)));
  }
  for (const auto& [name, label] : draw.choices) {
    if (!name.ends_with("dtype")) parts.push_back(fmt::format("{} = {}", name, label));
  }
  return printable(fmt::format("{}", fmt::join(parts, ", ")));
}

std::string account_of(const Attempt& failed) {
  std::string message = indented(abridged_message(failed.fault.message), "         ");
  return fmt::format("  With:  {}\n  Fault: {}\n{}{}\n", choices_in_words(failed),
                     message.erase(0, 9), tensors_in_words(failed),
                     from_the_subject(failed.last_words));
}

std::string keyword_for(const KernelCause& cause, Language language) {
  if (!cause.precondition) return keyword_for_plain(cause.shrunk, language);
  const auto& [kind, tensor, value, twin] = *cause.precondition;
  if (cause.shrunk.tensor(tensor)->is_unnamed) return option_for(*cause.precondition, cause.shrunk);
  switch (kind) {
    case Precondition::Kind::align:
      return given(tensor, "align", std::to_string(value), language);
    case Precondition::Kind::dense_from:
      return given(tensor, "dense_from", std::to_string(value), language);
    case Precondition::Kind::no_far_stride:
      return given(tensor, "far_stride", "false", language) + or_else("far", "false", language);
    case Precondition::Kind::positive_strides:
      return given(tensor, "positive_strides", "true", language) +
             or_else("dense_from", std::to_string(value), language);
    case Precondition::Kind::near:
      return given(tensor, "far", "false", language);
    case Precondition::Kind::like:
      return given(tensor, "like", twin, language);
  }
  return {};
}

}  // namespace tensorlaws::detail
