#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/targets.hpp"
#include "runner/search/law.hpp"

namespace tensorlaws::detail {

/// The exit statuses.
inline constexpr int all_held = 0;
inline constexpr int something_broke = 1;
inline constexpr int could_not_run = 2;

/// A command line, with the environment's settings beneath it.
struct Options {
  Settings settings;
  SubjectChoice choice = {};
  std::string glob = "*";
  std::size_t jobs = 1;
  /// For the whole run.
  std::optional<Seconds> time = {};
  std::optional<std::filesystem::path> json = {};
  std::vector<std::filesystem::path> files = {};
  std::string profile = "spec";
  bool list = false;
  bool verbose = false;
};

/// The laws that `--law` names. Throws a `UsageError` if it names none.
Laws chosen_laws(const Options& options);

// Each gives its exit status, or throws.
int check_command(const Options& options);
int replay_command(const Options& options);
int shrink_command(const Options& options);
int eval_command(const Options& options);
int export_command(const Options& options);
int laws_command(const Options& options);
/// For pytest: answers a line of JSON for each item.
int serve_command(const Options& options);
int mutants_command(const Options& options);

}  // namespace tensorlaws::detail
