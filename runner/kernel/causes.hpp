#pragma once

#include <optional>
#include <span>
#include <string>

#include "runner/kernel/attempts.hpp"

// What a shrunk failure needs, and so which other cases would meet it again.
namespace tensorlaws::detail {

/// The keyword that would rule out a twist.
struct Precondition {
  enum class Kind { align, dense_from, positive_strides, no_far_stride, near, like };
  Kind kind = Kind::align;
  std::string tensor;
  Int value = 0;
  std::string twin = {};

  bool rules_out(std::span<const Twist> twists) const;

  /// Whether it rules out all that `other` does, and more.
  bool outdoes(const Precondition& other) const;
};

struct KernelCause {
  Attempt shrunk;
  /// None if it fails with no twist.
  std::optional<Precondition> precondition = {};

  /// Whether `other` has what the failure needs. It may have passed all the same.
  bool is_met_by(const Attempt& other) const;

  /// Whether `failed` is this failure again.
  bool explains(const Attempt& failed) const;
};

/// It may run a few cases, to see whether the twist is harmless when a twin has it too.
KernelCause cause_of(Attempts& attempts, Attempt shrunk);

bool has_hard_values(const KernelDraw& draw);

/// Whether two failures show in the same way, such as wrong cells in one tensor.
bool show_alike(const Attempt& a, const Attempt& b);

}  // namespace tensorlaws::detail
