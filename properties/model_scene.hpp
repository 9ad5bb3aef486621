#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "generators/draw/model_extents.hpp"
#include "properties/clause.hpp"

// What laws/model.cpp is written with.
namespace tensorlaws::detail {

/// Writes the requests of one scene. Axes are named by the letters of `ModelExtents`.
class Model {
 public:
  Model(Script& s, Draw& dice, std::string_view largest);

  /// An input. At times it lies in memory in the order `stored`, or is any other view.
  Named tensor(std::string_view axes, std::string_view stored = {});
  Named tensor(const Ints& dims);

  /// Throws `OutsideScope` if the subject may not be sent the request.
  Named then(const Named& input, Op op);
  /// `then`, and a copy of the result if that may be a view.
  void use(const Named& input, Op op);
  /// `use` of up to three of `requests`. A tensor costs more to make than to use again.
  void use_any(const Named& input, std::vector<Op> requests);
  /// In place, or on a copy, with whichever operation the subject has.
  void put(const Named& target, const PickItems& items, const Ints& source);
  /// `use` of the permute that takes the axes `from` to the order `to`.
  void reorder(const Named& input, std::string_view from, std::string_view to);

  /// An index of shape `dims` into an axis of that `extent`, in a type that models use.
  item::IndexTensor index(const Ints& dims, Int extent, Use use);
  /// Any valid request on `input`.
  void anything(const Named& input);

  ModelExtents n;
  /// Its cells are those of the largest tensor.
  Draw draw;

 private:
  Script& s_;
  /// For `tensor` and `then`, so that a call may have one of them and a roll among its arguments.
  Draw own_;
};

/// Something that real models do.
struct Scene {
  /// The axes of its largest tensor.
  std::string_view axes;
  /// The types that it is done in.
  std::vector<Dtype> types;
  std::function<void(Model&)> write;
};

/// The body of a law: one of `scenes`, or any request on the largest tensor of one.
std::function<void(Script&, Draw&)> one_of(std::vector<Scene> scenes);

}  // namespace tensorlaws::detail
