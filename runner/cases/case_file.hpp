#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <istream>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runner/cases/kernel_draw.hpp"
#include "runner/model/verdict.hpp"

namespace tensorlaws::detail {

inline constexpr std::string_view case_format = "tensorlaws/1";

inline constexpr Int most_repeats = 20'000;

/// The most cases that a finding keeps, and the most cells in a tensor of one.
inline constexpr std::size_t most_worked = 64;
inline constexpr Int most_worked_cells = 1 << 14;

/// How a case failed when it was saved.
struct SavedFailure {
  /// Undefined behaviour shows differently from run to run, so there may be several.
  std::vector<FailureKind> kinds;
  std::string summary = {};
  /// The operation at fault, by `Op::index()`.
  std::optional<std::size_t> op = {};
  /// What the step at fault needs in order to fail.
  std::optional<Traits> traits = {};
  /// How many times a replay runs the case, for a flaky failure to show.
  Int repeats = 1;
  /// The `words_of` the subject's message.
  std::string says = {};
  /// What it gave in place of the right result, as statements that held in every run.
  std::set<std::string> gave = {};
  /// Cases with those traits that passed. A failure without this list was never recorded, and
  /// excuses nothing.
  std::optional<std::vector<Program>> worked = {};
  /// The digests of cases that worked for earlier findings, and that this defect has broken.
  std::set<std::string> breaks = {};
  /// As `worked`, for a kernel check.
  std::optional<std::vector<KernelDraw>> worked_draws = {};
};

struct Case {
  Program program;
  Profile profile = Profile::spec();
  std::string title = {};
  std::string law = {};
  std::string subject = {};
  std::optional<SavedFailure> failure = {};
  /// "file:line", safe to print. It is not saved.
  std::string place = {};
  /// In place of the program.
  std::optional<KernelDraw> kernel = {};
  /// What it ran on, if the user named that.
  std::string device = {};
};

/// Calls `use` on each case in turn, and holds only one. Throws a `UsageError` that names the
/// file, the place and the cause. No tensor of a case is past `max_cells`, or much
/// past their bytes as f32.
void read_cases(std::istream& in, const std::string& name, Int max_cells,
                const std::function<void(Case)>& use);

/// As above. The path "-" is standard input.
void read_cases(const std::filesystem::path& path, Int max_cells,
                const std::function<void(Case)>& use);

/// `path` itself, or for a folder every .json and .jsonl file below it, in order of name.
std::vector<std::filesystem::path> case_files_in(const std::filesystem::path& path);

enum class JsonStyle {
  /// One line, with every cell listed: for programs in any language.
  json_line,
  /// A line for each step, with long lists of cells left as patterns: for people.
  readable,
  /// One line, with every pattern left as it is.
  brief,
  /// As a worker gets a step: with every argument, its cells in base64, and no expectation.
  request,
};

std::string to_json(const Step& step, const Program& program, JsonStyle style);

/// An entry of a finding's "worked": its setup and its steps.
std::string to_json(const Program& program);

/// It ends with a newline.
std::string to_json(const Case& one, JsonStyle style);

}  // namespace tensorlaws::detail
