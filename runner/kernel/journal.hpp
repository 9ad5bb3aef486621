#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "generators/draw/kernel_sizes.hpp"
#include "runner/kernel/endings.hpp"
#include "runner/kernel/layout.hpp"

// What passes between the runner and a body's process. The runner sends a line for each case. The
// body's side notes each draw at once, in a line of its own, so that a crash loses none.
namespace tensorlaws::detail {

struct KernelRequest {
  /// Whatever it lacks comes from the dice, or without them is the least.
  KernelDraw draw;
  /// For the extents and the choices. Cases with the same dice share a shape.
  std::optional<std::uint64_t> dice = {};
  KernelSizes::Mix mix = KernelSizes::Mix::full;
  /// How many extents and lists of lengths the body has been seen to draw.
  Int sizes = 0;
  Int max_cells = 0;
};

struct TensorNote {
  std::string name;
  std::string type = {};
  Ints dims = {};
  Ints strides = {};
  Int pool_rows = 0;
  /// How many bytes its pointer is past a multiple of `plain_alignment`.
  Int misalignment = 0;
  AllowedTwists allowed = {};
  /// The name of the tensor that it is like.
  std::string like = {};
  /// The body could give it no preconditions: it has those of the whole check.
  bool is_unnamed = false;
  Specials ruled_out = 0;
};

enum class KernelOutcome { passed, refused, skipped, failed, mistaken };

struct KernelEnding {
  KernelOutcome outcome = KernelOutcome::passed;
  /// Its message is also that of a refusal, a skip or a mistake.
  KernelFault fault = {};
  /// A model changed, or a result was compared.
  bool judged_cells = false;
  bool is_interpreted = false;
  /// Its process is of no more use.
  bool spoils = false;
  /// It had only one of its two runs, so a replay may fail where it passed.
  bool ran_once = false;
};

/// One case as it ran.
struct Attempt : KernelEnding {
  /// All that the body drew, with the twists that fitted.
  KernelDraw draw = {};
  /// What shrinking may try: the least of each integer, and the choices before each one made.
  std::map<std::string, Int> least = {};
  std::map<std::string, std::vector<std::string>> earlier_choices = {};
  /// What the lists hold, such as "a negative entry in rows".
  std::set<std::string> list_traits = {};
  Int sizes = 0;
  std::vector<TensorNote> tensors = {};
  std::string last_words = {};

  bool failed() const { return outcome == KernelOutcome::failed; }
  Int cells() const;
  const TensorNote* tensor(std::string_view name) const;
};

class Journal {
 public:
  using Sink = std::function<void(std::string_view)>;
  explicit Journal(Sink sink) : sink_(std::move(sink)) {}

  /// What was noted since the last ending no longer holds.
  void start_again();
  void integer(const std::string& name, Int value, Int least, bool is_size);
  void choice(const std::string& name, std::span<const std::string> up_to_the_chosen);
  void list(const std::string& name, const Ints& entries, const std::vector<std::string>& traits,
            bool is_size);
  void tensor(const TensorNote& note, std::span<const Twist> twists);
  void end(const KernelEnding& ending) { sink_(line_for(ending)); }

  static std::string line_for(const KernelEnding& ending);

 private:
  Sink sink_;
};

std::string line_for(const KernelRequest& request);
KernelRequest to_kernel_request(std::string_view line);

/// Reads the lines of one case from the front of `text`, and says whether they had an ending.
/// Throws if they are corrupt.
bool take_attempt(std::string_view& text, const KernelRequest& request, Attempt& attempt);

}  // namespace tensorlaws::detail
