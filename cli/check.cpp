#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <iostream>
#include <map>
#include <mutex>
#include <numeric>
#include <thread>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/conclusion.hpp"
#include "cli/jobs.hpp"
#include "cli/json_report.hpp"
#include "cli/rounds.hpp"
#include "cli/terminal.hpp"
#include "properties/laws.hpp"
#include "runner/explain/report.hpp"
#include "runner/findings/new_findings.hpp"
#include "runner/search/enough_checked.hpp"
#include "runner/support/save.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

using Clock = std::chrono::steady_clock;

/// A default run on a slow subject may take long. After this, one that has failed looks no further.
constexpr Seconds patience_with_a_red_run{150};
/// To judge each operation often enough, such a run gives a law at most so many cases.
constexpr Int most_cases_to_top_up = 2'000;

/// Silent wrong results on everyday requests come first.
auto rank_of(const ReportedFailure& failure) {
  const FailureKind kind = failure.diagnosis.signature.kind;
  return std::pair(failure.request_kind, kind != FailureKind::cells && kind != FailureKind::shape);
}

ReportedFailure reported(const Counterexample& found, const std::string& law, Report report) {
  return {found.diagnosis,          found.request_kind(),
          found.id.index,           found.failure && !found.is_partly_shrunk,
          found.is_partly_shrunk,   found.runs_per_failure > 0,
          found.record.has_value(), {law},
          std::move(report)};
}

/// One run of `check`: goes round the laws, and then shrinks each distinct failure once.
class Check {
 public:
  Check(const Options& options, Laws laws)
      : options_(options),
        laws_(std::move(laws)),
        jobs_(options.jobs),
        harness_(target_of(options.choice), options.settings),
        memory_needed_(options.settings.huge ? require_memory(harness_, laws_) : std::nullopt),
        findings_(findings_for(harness_)),
        record_{std::vector<LawResult>(laws_.size())} {}

  int run() {
    catch_interruptions();
    print(fmt::format("Checking {} with seed {}\n", subject_in_words(harness_.target()),
                      options_.settings.seed));
    if (memory_needed_) print(fmt::format("The huge cases need {}.\n", *memory_needed_));
    for (const std::string& note : harness_.declaration().notes) print(printable(note) + '\n');
    for (const std::string& note : findings_.notes()) print(note + '\n');
    if (share_of_time() > 0.5)
      print(fmt::format(
          "Starting the subject and replaying its known findings took {:.1f} s, which leaves "
          "too little. Give a longer --time.\n",
          Seconds(Clock::now() - start_).count()));
    {
      const std::jthread ticker([this](const std::stop_token& done) { tick(done); });
      search();
      if (has_failed_for_long())
        print("The run has failed, so it looks no further. Give --time or --cases for more.\n");
      shrink_each();
    }
    note_any_shortage();
    return conclude(options_, record_, laws_, harness_, findings_);
  }

 private:
  struct Job {
    std::optional<Harness> own_harness;
    std::optional<Search> search;
  };

  void print(const std::string& text) {
    const std::scoped_lock lock(mutex_);
    show_progress("");
    std::cout << text << std::flush;
  }

  double share_of_time() const {
    return options_.time ? (Clock::now() - start_) / *options_.time : 0;
  }

  bool is_by_default() const {
    return !options_.time && !options_.settings.has_cases && !options_.settings.huge;
  }

  bool has_failed_for_long() const {
    return is_by_default() && is_paced(harness_) && failures_seen_ > 0 &&
           Clock::now() - start_ > patience_with_a_red_run;
  }

  Stop stop() const {
    if (is_over_ || interruption() != 0) return Stop::now;
    if (!options_.time) return !is_shrinking_ && has_failed_for_long() ? Stop::soon : Stop::no;
    // Failures need some of the time for shrinking, and may take a second more.
    const double limit = is_shrinking_        ? 1 + Seconds(1) / *options_.time
                         : failures_seen_ > 0 ? 0.8
                                              : 1;
    return share_of_time() > limit ? Stop::soon : Stop::no;
  }

  void tick(const std::stop_token& done) {
    std::condition_variable_any never;
    std::unique_lock lock(mutex_);
    bool has_warned = false;
    do {
      double cases = 0;
      for (const Law& law : laws_)
        cases += static_cast<double>(share_of_cases(harness_, law, cases_of_a_law(harness_)));
      const double counted = options_.time ? 0 : static_cast<double>(cases_done_) / cases;
      const double share = std::min(1.0, std::max(share_of_time(), counted));
      const Seconds left = (Clock::now() - start_) * (1 - share) / share;
      const std::string failures =
          fmt::format("{} failure{}", failures_seen_.load(), failures_seen_ == 1 ? "" : "s");
      if (is_by_default() && Clock::now() - start_ > patience_with_a_red_run &&
          left > 4 * patience_with_a_red_run && !has_failed_for_long() && !is_shrinking_ &&
          !std::exchange(has_warned, true)) {
        show_progress("");
        std::cout
            << "A default run counts its cases, which will take long here. For a shorter one, "
               "give --time or --cases."
            << std::endl;
      }
      show_progress(is_shrinking_ ? "shrinking " + failures
                    : options_.settings.huge && huge_cases_left_ > 0
                        ? fmt::format("{} huge cases left, {}", huge_cases_left_.load(), failures)
                        : fmt::format("{:.0f}% done, {} s left, {}", 100 * share,
                                      share > 0 ? fmt::format("{:.0f}", left.count()) : "?",
                                      failures));
    } while (!never.wait_for(lock, done, std::chrono::milliseconds(200),
                             [&] { return done.stop_requested(); }));
    show_progress("");
  }

  Harness& harness_of(std::size_t job) {
    std::optional<Harness>& own = jobs_[job].own_harness;
    if (job > 0 && !own) own.emplace(harness_.target(), harness_.settings());
    Harness& harness = own ? *own : harness_;
    harness.stop_when([this] { return stop(); });
    return harness;
  }

  /// Puts a failure on disk at once, whichever job met it.
  void keep(const FailedCase& failed) {
    const std::scoped_lock lock(mutex_);
    auto report = unshrunk_files_.keep(harness_, laws_, failed);
    if (!report) return;
    ++failures_seen_;
    record_.failures.push_back(
        reported({failed, {}}, laws_[failed.id.law].name, std::move(*report)));
    if (!options_.json || is_stream(*options_.json)) return;
    RunRecord so_far = record_;
    so_far.cut_short = "the run was still going when this was written";
    write_json_report(*options_.json, so_far, laws_, harness_, findings_);
  }

  void cut_short(const std::string& why) {
    const std::scoped_lock lock(mutex_);
    if (!record_.cut_short) record_.cut_short = why;
    is_over_ = true;
  }

  void in_search(std::size_t job, const std::function<void(Search&)>& use) {
    if (stop() != Stop::no) return;
    try {
      std::optional<Search>& search = jobs_[job].search;
      if (!search) {
        search.emplace(harness_of(job), laws_, findings_.known,
                       SearchEvents{[this](const FailedCase& failed) { keep(failed); },
                                    [this](Int cases) { cases_done_ += cases; }});
      }
      use(*search);
    } catch (const std::bad_alloc&) {
      cut_short("tensorlaws itself ran out of memory");
    } catch (const std::runtime_error& error) {
      cut_short(error.what());
    }
  }

  /// By law.
  using Results = std::map<std::size_t, LawResult>;

  Results search_turn(const Turn& turn, Int first, Int last, std::size_t job) {
    Results results;
    in_search(job, [&](Search& search) {
      search.start_afresh();
      for (const std::size_t law : turn) {
        LawResult& result = results[law] = record_.results[law];
        search.run(law, share_of_cases(harness_, laws_[law], first),
                   share_of_cases(harness_, laws_[law], last), result);
        if (result.failed > 0 && options_.settings.fail_fast) return;
      }
    });
    return results;
  }

  /// Each huge law has its smallest cases before any has its largest.
  Results search_huge(std::size_t job) {
    Results results;
    Int most = 0;
    for (std::size_t law = 0; law < laws_.size(); ++law) {
      if (laws_[law].is_huge()) results[law] = record_.results[law];
      most = std::max(most, laws_[law].huge_cases);
      huge_cases_left_ += laws_[law].huge_cases;
    }
    in_search(job, [&](Search& search) {
      for (Int index = 0; index < most; ++index) {
        for (auto& [law, result] : results) {
          if (index >= laws_[law].huge_cases) continue;
          search.run_huge(law, index, result);
          if (stop() == Stop::no) --huge_cases_left_;
          if (result.failed > 0 && options_.settings.fail_fast) return;
        }
      }
    });
    return results;
  }

  /// Results are taken in one order, so that they are the same for any number of jobs.
  bool take(std::size_t law, LawResult result) {
    for (const FailedCase& failed : result.plainest.all()) {
      const Signature& signature = failed.diagnosis.signature;
      if (announced_.insert(signature).second)
        print(fmt::format("FAILED  {:<32}{}\n", laws_[law].name, to_string(signature)));
      plainest_.add(failed);
    }
    const bool is_last = result.failed > 0 && options_.settings.fail_fast;
    if (is_last) is_over_ = true;
    const std::scoped_lock lock(mutex_);
    record_.results[law] = std::move(result);
    return !is_last;
  }

  void search() {
    for (std::size_t law = 0; law < laws_.size(); ++law)
      record_.results[law].obstacle = laws_[law].obstacle(harness_.scope());
    // A slow compiler may not get through one round, so the laws that aim at it go first.
    std::vector<std::size_t> order(laws_.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t law) { return laws_[law].is_huge(); });
    std::ranges::stable_partition(order, [&](std::size_t law) {
      return harness_.scope().compiles && laws_[law].is_for_compilers;
    });
    const Int cases = options_.time ? std::numeric_limits<Int>::max() : cases_of_a_law(harness_);
    // Cases past 2^31 have the machine to themselves. Others run beside a late round.
    const bool is_alone = options_.settings.huge || order.empty();
    if (is_alone) run_round({}, 0, 0, true);
    for (Int first = 0, last = 0; first < cases && stop() == Stop::no; first = last) {
      last = std::min(cases, end_of_round(first, options_.time || is_paced(harness_),
                                          !harness_.declaration().slow_to_start));
      const Int sent_before = cases_sent();
      const Int usual = cases_of_a_law(harness_);
      run_round(order, first, last, !is_alone && first < usual && usual <= last);
      // Time is no reason to go on once every law has ended, or can draw nothing.
      if (options_.time && first >= 100 && cases_sent() == sent_before) break;
    }
    if (!options_.time && is_paced(harness_)) top_up(cases);
  }

  void run_round(const std::vector<std::size_t>& laws, Int first, Int last,
                 bool with_huge = false) {
    const std::size_t lead = with_huge ? 1 : 0;
    const std::vector<Turn> turns = turns_of(laws_, laws, !harness_.declaration().slow_to_start);
    run_in_jobs(
        lead + turns.size(), options_.jobs,
        [&](std::size_t turn, std::size_t job) {
          return turn < lead ? search_huge(job) : search_turn(turns[turn - lead], first, last, job);
        },
        [&](std::size_t, Results results) {
          return std::ranges::all_of(
              results, [&](auto& one) { return take(one.first, std::move(one.second)); });
        });
  }

  OpSet lacking() const { return short_operations(harness_, laws_, total_of(record_.results)); }

  /// Goes on from case `first` with the laws on each operation that was judged too seldom.
  void top_up(Int first) {
    for (; first < most_cases_to_top_up && stop() == Stop::no && failures_seen_ == 0; first += 5) {
      const OpSet wanted = lacking();
      if (wanted.none()) return;
      std::vector<std::size_t> laws;
      for (const bool names_them : {true, false}) {
        for (std::size_t law = 0; law < laws_.size(); ++law) {
          const OpSet& about = laws_[law].operations;
          if (!record_.results[law].obstacle && !laws_[law].is_huge() &&
              (names_them ? (about & wanted).any() : about.none()))
            laws.push_back(law);
        }
        if (!laws.empty()) break;
      }
      run_round(laws, first, first + 5);
    }
  }

  Int cases_sent() const {
    Int sent = 0;
    for (const LawResult& result : record_.results) sent += result.sent();
    return sent;
  }

  /// All are shrunk before any is recorded, since the time may run out.
  std::vector<Counterexample> shrunk_failures() {
    const std::vector<FailedCase>& plainest = plainest_.all();
    std::vector<Counterexample> shrunk;
    const auto work = [&](std::size_t k, std::size_t job) {
      Counterexample whole = unshrunk(harness_, laws_, plainest[k]);
      try {
        if (stop() == Stop::no) return shrink(harness_of(job), findings_.known, whole);
      } catch (const UsageError& error) {
        cut_short(error.what());
      }
      return whole;
    };
    run_in_jobs(plainest.size(), options_.jobs, work, [&](std::size_t, Counterexample found) {
      shrunk.push_back(std::move(found));
      return true;
    });
    return shrunk;
  }

  void shrink_each() {
    is_shrinking_ = true;
    is_over_ = record_.cut_short.has_value();
    const std::vector<LawResult>& results = record_.results;
    const std::vector<Counterexample> shrunk = shrunk_failures();
    Harness& harness = harness_of(0);
    NewFindings fresh(findings_, all_laws());
    for (const LawResult& result : results) fresh.note(result.failures);
    for (std::size_t k = 0; k < shrunk.size(); ++k) {
      const std::size_t entry = fresh.enter(harness, shrunk[k], laws_[shrunk[k].id.law]);
      unshrunk_files_.supersede(plainest_.all()[k].diagnosis, fresh.entries()[entry].report);
    }
    if (!shrunk.empty()) fresh.follow_up(harness, laws_);
    for (const FindingFile& finding : findings_.files)
      fresh.enter_breaches(harness, finding, fresh.law_for(finding, laws_));

    std::vector<ReportedFailure> failures;
    for (const auto& [found, law, report] : fresh.entries())
      failures.push_back(reported(found, law, report));
    for (std::size_t law = 0; law < laws_.size(); ++law) {
      for (const FailedCase& failed : results[law].plainest.all()) {
        const auto entry = fresh.entry_for(failed.diagnosis);
        if (entry && std::ranges::count(failures[*entry].laws, laws_[law].name) == 0)
          failures[*entry].laws.push_back(laws_[law].name);
      }
    }
    // What other jobs met after the first failure is no part of a run with --fail-fast.
    for (const ReportedFailure& early : record_.failures) {
      if (!failures.empty()) unshrunk_files_.supersede(early.diagnosis, failures.front().report);
    }
    std::ranges::stable_sort(failures, {}, rank_of);
    record_.failures = std::move(failures);
  }

  /// Says in the record why the run is not whole, if it is not.
  void note_any_shortage() {
    if (interruption() != 0)
      record_.cut_short = fmt::format("it got a signal ({})", strsignal(interruption()));
    if (options_.settings.huge && !record_.cut_short) {
      record_.cut_short = huge_cases_left_ == 0 || failures_seen_ > 0
                              ? huge_shortage(harness_, laws_, record_.results)
                              : "the time ran out before the last huge case";
    }
    const bool is_counted = !options_.time && !is_paced(harness_);
    if (is_counted || !record_.failures.empty() || record_.cut_short) return;
    if (const OpSet few = lacking(); few.any()) {
      record_.cut_short =
          fmt::format("too little was checked{}.\n{}", options_.time ? " in the time" : "",
                      account_of_shortage(few, total_of(record_.results)));
    }
  }

  const Clock::time_point start_ = Clock::now();
  const Options& options_;
  const Laws laws_;
  std::vector<Job> jobs_;
  Harness harness_;
  const std::optional<std::string> memory_needed_;
  const FindingFiles findings_;
  PlainestFailures plainest_;
  /// Those that a line has told of.
  std::set<Signature> announced_;

  /// For the terminal, `record_` and `unshrunk_files_`.
  std::mutex mutex_;
  RunRecord record_;
  UnshrunkFiles unshrunk_files_;

  std::atomic<Int> cases_done_ = 0;
  std::atomic<Int> failures_seen_ = 0;
  std::atomic<bool> is_shrinking_ = false;
  std::atomic<Int> huge_cases_left_ = 0;
  std::atomic<bool> is_over_ = false;
};

}  // namespace

int check_command(const Options& options) {
  Laws laws = chosen_laws(options);
  if (options.json) begin_json_report(*options.json, options.settings);
  require_findings(options.settings);
  return Check(options, std::move(laws)).run();
}

}  // namespace tensorlaws::detail
