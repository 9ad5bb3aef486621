#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>

#include "runner/kernel/chooser.hpp"
#include "runner/kernel/drawn_tensor.hpp"

namespace tensorlaws::detail {

/// What holds for every case of one check.
struct BodyTraits {
  Specials ruled_out = 0;
  bool is_on_a_device = false;
  /// Its array library has no negative strides.
  bool lacks_reversal = false;
};

struct RunTerms {
  /// The first run has counted cells, which are easy to read. The second has the case's own, with
  /// the other poison, and each tensor at the end of its pages.
  bool is_second = false;
  /// The most cells in a tensor.
  Int room = 0;
  /// If it is set, a twist that does not fit causes another draw, and is not dropped. So does one
  /// for which `moves_a_cell` gives the other answer.
  std::optional<bool> twists_move_cells = {};
  /// How many steps an interpreter may take, unless the case is very small.
  Int effort = 0;
  /// If it is above 0, the run ends just before the call of this number.
  Int calls = 0;
};

/// An array that is not one of ours. Its strides count bytes.
struct ArrayView {
  const std::byte* data = nullptr;
  Ints dims = {};
  Ints strides = {};
  std::size_t width = 0;
};

/// One run of a body: what it draws, and the verdict on what the kernel did.
class BodyRun {
 public:
  BodyRun(const KernelDraw& draw, const BodyTraits& traits, const RunTerms& terms,
          KernelSizes* sizes, Journal* journal)
      : choose(draw, sizes, journal),
        draw_(draw),
        traits_(traits),
        terms_(terms),
        journal_(journal) {}

  Chooser choose;

  /// An input, an inout or an output. With no name, it is "in" or "out".
  DrawnTensor& tensor(std::string_view name, TensorSpec spec);
  DrawnTensor& indices(std::string_view name, TensorSpec spec, const IndexOptions& options);
  DrawnTensor& table(std::string_view name, TensorSpec spec, Ints values);

  std::deque<DrawnTensor>& tensors() { return tensors_; }
  DrawnTensor& tensor(TensorId id);

  /// For indices or a table, whose model now has those values.
  void want_values(DrawnTensor& tensor, std::span<const Int> values) const;

  /// `model` is dense.
  void expect(const ArrayView& result, const ArrayView& model, const Element& element);

  /// Before each call of the kernel. Throws `CallsAreOver` if the terms allow no more.
  void count_a_call();
  Int calls() const { return calls_; }

  /// Keeps a fault for `judge`, which looks at the guards first.
  void note(KernelFault fault);

  enum class Ended { by_returning, in_a_refusal, early };

  /// Throws a `KernelFault` if a tensor differs from its model, or anything else was touched. After
  /// a refusal only the inputs and the guards count. However early a body ends, the guards and
  /// what was noted do.
  /// It gives the cells of each tensor.
  std::vector<CellBytes> judge(Ended ended);

  /// The steps that an interpreter may take, if there is a limit.
  std::optional<Int> effort() const;

  bool is_second() const { return terms_.is_second; }
  bool is_far() const;
  bool has_judged_cells() const { return has_judged_cells_; }
  /// All that was drawn, and the twists that fitted.
  KernelDraw settled() const;
  /// Equal for two runs that drew alike.
  std::vector<std::string> draws_in_words() const;

  bool is_interpreted = false;
  /// It is told of the first fault that is noted.
  void (*on_fault)(const KernelFault&) = nullptr;

 private:
  void check(const std::string& name, TensorSpec& spec);
  std::string name_for(std::string_view name, TensorRole role) const;
  std::pair<std::vector<Twist>, KernelLayout> arranged(const std::string& name,
                                                       const TensorSpec& spec);
  DrawnTensor& add(const std::string& name, const TensorSpec& spec, CellBytes cells,
                   GuardedMemory::Filler filler, bool is_unnamed = false);
  DrawnTensor& add_integers(const std::string& name, const TensorSpec& spec, Ints values,
                            std::function<Int(Int)> encode, const Ints& decoys);
  CellBytes cells_for(const TensorSpec& spec);

  const KernelDraw& draw_;
  const BodyTraits& traits_;
  RunTerms terms_;
  Journal* journal_;
  std::deque<DrawnTensor> tensors_;
  Int cells_ = 0;
  Int calls_ = 0;
  Int values_given_ = 0;
  std::optional<KernelFault> noted_;
  bool has_judged_cells_ = false;
};

}  // namespace tensorlaws::detail
