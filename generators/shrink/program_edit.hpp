#pragma once

#include <cstddef>
#include <vector>

#include <tensorlaws/core/program.hpp>

namespace tensorlaws::detail {

/// A program that is being edited. Each step remembers how it stood before the edit, so that the
/// steps after an edit can be made to fit it again. No two steps make the same slot.
class ProgramEdit {
 public:
  struct Line {
    Step step;
    bool was_valid = true;
    Ints input_was = {};
    Ints result_was = {};
    Ints listed_was = {};
  };

  ProgramEdit(const Program& program, const Limits& limits);

  /// The steps that used the result of step `k` use `other` instead, and step `k` goes.
  void bypass(std::size_t k, Slot other);

  /// Drops `axis` from the result of step `k`, and renumbers the axes of all that derives from it.
  void drop_axis(std::size_t k, Int axis);

  /// Puts the steps of `start` in the place of the first `count`.
  void replace_start(std::size_t count, const Program& start);

  /// Drops each step whose tensor was once used and no longer is.
  void drop_unused();

  /// The program in which each step that was valid is so again, or is gone. Where a step can be
  /// repaired in several ways, `way` chooses.
  Program refitted(std::size_t way = 0) const;

  std::vector<Line> lines;

 private:
  std::vector<bool> used() const;

  Limits limits_;
  /// An edit can make a tensor vast, as by dropping its empty axis. Even the shapes that follow
  /// from that one could take gigabytes to work out, so a step past this many cells is dropped.
  Int most_cells_ = 4096;
  std::size_t slots_;
  std::vector<bool> was_used_;
};

}  // namespace tensorlaws::detail
