#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "generators/draw/kernel_sizes.hpp"
#include "runner/kernel/journal.hpp"

namespace tensorlaws::detail {

/// The positions that an index tensor may hold.
struct IndexRange {
  Int extent = 0;
  /// How many lie in one row of the tensor that they are into.
  Int row = 1;
};

/// Answers a body's draws. An answer that is settled is held to the range which the body now asks
/// for. Any other comes from `sizes`, or without those is the least.
class Chooser {
 public:
  Chooser(const KernelDraw& settled, KernelSizes* sizes, Journal* journal)
      : settled_(settled), sizes_(sizes), journal_(journal) {}

  Int extent(std::string_view name, const ExtentOptions& options);
  Int integer(std::string_view name, Int low, Int high);
  std::size_t choice(std::string_view name, std::span<const std::string> labels);
  Ints lengths(std::string_view name, Int count, const LengthOptions& options);
  Ints indices(std::string_view name, const Ints& dims, IndexRange range,
               const IndexOptions& options);

  /// The answers so far.
  const KernelDraw& drawn() const { return drawn_; }

 private:
  /// A name in a loop stands for many draws: "n", "n#2" and so on.
  template <class Value>
  std::string key_for(std::string_view name, const ByName<Value>& taken) const;
  Int note_integer(std::string key, Int value, Int least, bool is_size);

  const KernelDraw& settled_;
  KernelSizes* sizes_;
  Journal* journal_;
  KernelDraw drawn_;
};

}  // namespace tensorlaws::detail
