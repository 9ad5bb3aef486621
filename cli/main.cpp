#include <malloc.h>

#include <csignal>
#include <iostream>
#include <limits>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/relay.hpp"
#include "cli/terminal.hpp"
#include "runner/isolation/capacity.hpp"
#include "runner/isolation/serve.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int most = std::numeric_limits<int>::max();

/// Declares the flags that several commands share. Each stores into one `Options`.
class Flags {
 public:
  Flags(CLI::App* command, Options& options) : command_(command), options_(options) {}

  CLI::Option* text(const std::string& flag, const char* value, const char* help,
                    const std::function<void(const std::string&)>& store) {
    return command_->add_option_function<std::string>(flag, store, help)->type_name(value);
  }

  Flags& subject() {
    SubjectChoice& choice = options_.choice;
    auto* builtin =
        text("--subject", "NAME", "reference, impl (the default), impl-views or mutant:NAME",
             [&](const auto& name) { choice.subject = name; });
    auto* python =
        text("--python", "ADAPTER",
             "A built-in name such as numpy, array-api:MODULE, FILE.py:CLASS or MODULE:CLASS",
             [&](const auto& name) { choice.python = name; });
    python->excludes(builtin);
    auto* worker =
        text("--worker", "COMMAND", "A shell command that speaks the protocol, in any language",
             [&](const auto& command) { choice.worker = command; });
    worker->excludes(builtin)->excludes(python);
    text("--trace", "FILE", "Record the exchange with the worker, and run one job",
         [&](const auto& file) { choice.trace = file; })
        ->needs(worker);
    text("--interpreter", "PATH", "The Python to use (python3 from PATH)", [&](const auto& path) {
      choice.interpreter = path;
    })->needs(python);
    text("--device", "NAME", "Given to the adapter as device=NAME, such as cuda for torch",
         [&](const auto& name) { choice.device = name; })
        ->needs(python);
    return *this;
  }

  Flags& law() {
    text("--law", "GLOB", "Only the laws or families that match",
         [&o = options_](const auto& glob) { o.glob = glob; });
    return *this;
  }

  Flags& seed_and_cases(const char* cases_help) {
    Settings& settings = options_.settings;
    text("--seed", "N", "A number (0), or random",
         [&](const auto& seed) { settings.seed = parse_seed(seed, "--seed"); });
    text("--cases", "N", cases_help, [&](const auto& cases) {
      settings.cases = parse_count(cases, "--cases", most);
      settings.has_cases = true;
    });
    return *this;
  }

  Flags& max_cells(const char* help, Int Settings::* budget) {
    text("--max-cells", "N", help, [&settings = options_.settings, budget](const auto& cells) {
      settings.*budget = parse_count(cells, "--max-cells", most);
      // A known finding may be as large as the cases of this run.
      if (budget == &Settings::max_cells) set_max_cells(settings, settings.max_cells);
    });
    return *this;
  }

  Flags& pins() {
    Settings& settings = options_.settings;
    command_->add_option("--dtype", settings.dtypes, "Only this element type; may be repeated")
        ->type_name("NAME")
        ->allow_extra_args(false);
    command_
        ->add_option("--option", settings.options,
                     "Only this value of an option of the subject's; may be repeated")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    return *this;
  }

  Flags& jobs() {
    text("-j,--jobs", "N", "Subjects to run at once (as many as fit; one on a device)",
         [&o = options_](const auto& jobs) { o.jobs = parse_count(jobs, "--jobs", 1024); });
    return *this;
  }

 private:
  CLI::App* command_;
  Options& options_;
};

void declare_check(CLI::App* command, Options& options) {
  Flags flags(command, options);
  flags.subject().law().pins().seed_and_cases("Cases for each law (2000)");
  flags
      .text("--time", "TIME", "Run for this long in all, such as 60s or 5m",
            [&](const auto& time) { options.time = parse_duration(time, "--time"); })
      ->excludes("--cases");
  flags.max_cells("The most cells in a tensor (1048576)", &Settings::max_cells).jobs();
  command->add_flag("--fail-fast", options.settings.fail_fast, "Stop at the first failure");
  command->add_flag("--strict", options.settings.strict,
                    "Fail if a law, a type or an option of the subject's did not pass");
  command->add_flag("--everyday", options.settings.everyday,
                    "Send no edge, invalid request or extreme argument");
  command->add_flag("--huge", options.settings.huge,
                    "Also cross 2^31 cells and 2^32 bytes, with all the memory that there is");
  command->add_flag("-v,--verbose", options.verbose, "Give the counts and coverage of each law");
  flags.text("--save", "DIR", "Where failures are saved (tensorlaws-failures)",
             [&](const auto& dir) { options.settings.save = dir; });
  command
      ->add_option_function<std::vector<std::string>>(
          "--known",
          [&](const std::vector<std::string>& dirs) {
            options.settings.known.assign(dirs.begin(), dirs.end());
          },
          "Case files of known findings, which do not fail the run; may be repeated")
      ->type_name("DIR|none")
      ->allow_extra_args(false);
  flags.text("--json", "FILE", "Also write the report as JSON",
             [&](const auto& file) { options.json = file; });
}

void declare_export(CLI::App* command, Options& options) {
  // Every cell is written out, so the defaults are smaller than those of `check`.
  command->preparse_callback([&](std::size_t) {
    options.settings.cases = 100;
    options.settings.max_cells = 4096;
  });
  Flags flags(command, options);
  flags.law()
      .pins()
      .seed_and_cases("Cases for each law (100)")
      .max_cells("The most cells in a tensor (4096)", &Settings::max_cells);
  flags.text("--profile", "PROFILE",
             "spec (the default), wide, views, a JSON object, or a file that holds one",
             [&](const auto& profile) { options.profile = profile; });
}

/// Last first, as CLI11 wants them. It would take the file name "[a,b]" for a list of two.
std::vector<std::string> words_for_cli11(std::vector<std::string> words) {
  const bool takes_files =
      !words.empty() && (words[0] == "replay" || words[0] == "eval" || words[0] == "shrink");
  for (std::string& word : words) {
    if (takes_files && word.starts_with('[') && word.ends_with(']')) word.insert(0, "./");
  }
  return {words.rbegin(), words.rend()};
}

int run(int argc, char** argv) {
  Options options{.settings = settings_from_environment(), .jobs = 0};
  CLI::App app("Checks the laws of tensor layout operations against a reference oracle.",
               "tensorlaws");
  app.set_version_flag("--version", "tensorlaws " TENSORLAWS_VERSION);
  app.footer(
      "Exit status: 0, everything held; 1, a law or an expectation is broken, or a planted fault\n"
      "lived; 2, bad usage, a bad file, a subject that would not start, or too little was "
      "checked.");
  app.require_subcommand(0, 1);
  int (*chosen)(const Options&) = nullptr;
  const auto command = [&](const char* name, const char* help, int (*function)(const Options&)) {
    return app.add_subcommand(name, help)->callback([&chosen, function] { chosen = function; });
  };
  constexpr const char* replay_budget = "The most cells in a tensor (16777216)";
  std::vector<std::string> files;

  declare_check(command("check", "Run the laws on a subject", check_command), options);
  declare_check(command("serve", "", serve_command)->group(""), options);
  auto* replay =
      command("replay", "Run saved cases again, against the reference and their own expectations",
              replay_command);
  Flags(replay, options).subject().max_cells(replay_budget, &Settings::max_replayed_cells);
  replay->add_option("files", files, "Case files, folders of them, or - for standard input")
      ->required()
      ->allow_extra_args();
  auto* shrink =
      command("shrink", "Shrink saved cases and record them afresh, in place", shrink_command);
  Flags(shrink, options).subject().max_cells(replay_budget, &Settings::max_replayed_cells);
  shrink->add_option("files", files, "Case files, or folders of them")
      ->required()
      ->allow_extra_args();
  auto* eval =
      command("eval", "Print cases with their expectations filled in by the oracle", eval_command);
  Flags(eval, options).max_cells(replay_budget, &Settings::max_replayed_cells);
  eval->add_option("files", files, "Case files, or - for standard input")->required();
  declare_export(
      command("export", "Print generated cases as JSON Lines, for any language", export_command),
      options);
  Flags(command("laws", "List each law with its statement", laws_command), options).law();
  auto* mutants = command("mutants", "Show which planted faults the laws catch", mutants_command);
  Flags(mutants, options)
      .seed_and_cases("Cases for each law (2000)")
      .jobs()
      .text("--fault", "GLOB", "Only the faults that match",
            [&](const auto& glob) { options.glob = glob; });
  mutants->add_flag("--list", options.list, "Describe the faults, and run nothing");

  try {
    app.parse(words_for_cli11({argv + 1, argv + argc}));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + "\nSee tensorlaws --help.");
  }
  if (!chosen) throw UsageError("a command is needed\n" + app.help());
  // The package's own command names the interpreter that it was installed for.
  if (const char* own = std::getenv("TENSORLAWS_INTERPRETER");
      own && *own && !options.choice.interpreter)
    options.choice.interpreter = own;
  options.settings.names_huge_laws = options.glob.starts_with("huge");
  if (!files.empty()) options.settings.replay = files.front();
  options.files.assign(files.begin(), files.end());
  if (options.jobs == 0) {
    const bool shares_a_device = options.choice.device.value_or("cpu") != "cpu";
    options.jobs =
        shares_a_device ? 1 : subjects_that_fit(available_cores(), options.settings.memory_mib);
  }
  // A debugger follows one process, and so does whoever reads a trace.
  if (!options.settings.isolate || options.choice.trace) options.jobs = 1;
  const int status = chosen(options);
  if (!std::cout.flush()) throw UsageError("cannot write to standard output");
  return status;
}

}  // namespace
}  // namespace tensorlaws::detail

int main(int argc, char** argv) {
  using namespace tensorlaws::detail;
  std::ios::sync_with_stdio(false);
  // Large cases come and go, and mapping their memory anew each time took a sixth of a run.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  // Past a limit on file size, a save must fail with an error, so that the case is still shown.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    if (child_brief() == relay_brief && argc == 3) relay(argv[1], argv[2]);
    if (const auto& name = child_brief()) {
      serve(*builtin_subject(*name));
      std::_Exit(0);
    }
    return run(argc, argv);
  } catch (const std::exception& error) {
    show_progress("");
    std::cout.flush();
    const bool no_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    std::cerr << "tensorlaws: " << indented(no_memory ? "out of memory" : error.what(), "");
    return could_not_run;
  }
}
