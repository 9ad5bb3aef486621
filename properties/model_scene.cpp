#include "properties/model_scene.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace tensorlaws::detail {
namespace {

Ints order_of(std::string_view from, std::string_view to) {
  Ints axes;
  for (const char letter : to) axes.push_back(static_cast<Int>(from.find(letter)));
  return axes;
}

}  // namespace

Model::Model(Script& s, Draw& dice, std::string_view largest)
    : n(dice, largest),
      draw(dice.bits(), dice.scope(), cell_count(n.of(largest))),
      s_(s),
      own_(dice.bits(), dice.scope(), draw.cells()) {}

Named Model::tensor(const Ints& dims) {
  return own_.one_in(4) ? operand(s_, own_, dims, Use::write) : dense(s_, own_, dims);
}

Named Model::tensor(std::string_view axes, std::string_view stored) {
  if (stored.empty() || !s_.has<op::Permute>() || !own_.one_in(3)) return tensor(n.of(axes));
  return then(dense(s_, own_, n.of(stored)), op::Permute{order_of(stored, axes)});
}

Named Model::then(const Named& input, Op op) {
  for_each_position(op, input.dims, [&](const Field& field, Int& axis, Int count) {
    if (field.role == FieldRole::axis || field.role == FieldRole::new_axis)
      axis = own_.spelled(axis, count);
  });
  const auto made = s_.is_valid(input, op) ? s_.offer(input, std::move(op)).made : std::nullopt;
  if (!made) throw OutsideScope{"the subject has no step that this law needs"};
  return *made;
}

void Model::use(const Named& input, Op op) {
  const bool may_be_a_view = alias_of(op, draw.profile().aliasing) != Alias::never;
  const Named result = then(input, with_any_destination(s_, draw, input, std::move(op)));
  if (may_be_a_view)
    s_.offer(result, draw.one_in(4) ? Op(op::Reshape{{cell_count(result.dims)}}) : op::Clone{});
}

void Model::use_any(const Named& input, std::vector<Op> requests) {
  draw.shuffle(requests);
  use(input, requests.front());
  for (Op& request :
       std::span(requests).first(std::min<std::size_t>(requests.size(), 3)).subspan(1)) {
    if (!s_.is_valid(input, request)) continue;
    const bool may_be_a_view = alias_of(request, draw.profile().aliasing) != Alias::never;
    if (const auto made = s_.offer(input, std::move(request)).made; made && may_be_a_view)
      s_.offer(*made, op::Clone{});
  }
}

void Model::put(const Named& target, const PickItems& items, const Ints& source) {
  const Slot from = tensor(source).slot;
  if (!s_.has<op::Put>() || (s_.has<op::PutCopy>() && draw.one_in(4)))
    return use(target, op::PutCopy{items, from});
  const op::Put request{items, from};
  if (!s_.is_valid(target, request) || !s_.offer(target, request).sent)
    throw OutsideScope{"the subject has no step that this law needs"};
}

void Model::reorder(const Named& input, std::string_view from, std::string_view to) {
  const Ints axes = order_of(from, to);
  const Ints plain = identity(axes.size());
  const auto [moved, place] = std::ranges::mismatch(axes, plain);
  const auto count = std::inner_product(axes.begin(), axes.end(), plain.begin(), 0, std::plus(),
                                        std::not_equal_to());
  if (count == 2 && s_.has<op::Transpose>() && draw.one_in(2))
    return use(input, op::Transpose{{*place, *moved}});
  use(input, op::Permute{axes});
}

item::IndexTensor Model::index(const Ints& dims, Int extent, Use use) {
  const std::vector<IndexType>& types = draw.profile().index_dtypes;
  const bool is_narrow = std::ranges::count(types, IndexType::i32) > 0 && draw.one_in(2);
  const Int count = cell_count(dims);
  return {dims, draw.indices(extent, count, count <= extent ? use : Use::read),
          is_narrow ? IndexType::i32 : types.front()};
}

void Model::anything(const Named& input) {
  const Op& kind = some_kind(draw, of_role(Role::layout) | ops<op::Assign, op::Put>());
  const Op request = with_inputs(s_, draw, valid(draw, kind, input.dims), input.dims);
  if (makes_tensor(kind)) {
    const Named result = s_.apply(input, request);
    if (alias_of(request, draw.profile().aliasing) != Alias::never) s_.offer(result, op::Clone{});
  } else {
    s_.perform(input, request);
  }
}

std::function<void(Script&, Draw&)> one_of(std::vector<Scene> scenes) {
  return [scenes = std::move(scenes)](Script& s, Draw& draw) {
    const Scene& scene = scenes[draw.index(scenes.size())];
    draw.usual_types = scene.types;
    Model model(s, draw, scene.axes);
    if (draw.one_in(5)) return model.anything(model.tensor(scene.axes));
    scene.write(model);
    // The same extents and type meet more of the scene's variants, while that is cheap.
    try {
      for (Int more = std::min<Int>(6'000 / model.draw.cells(), 2); more > 0; --more)
        scene.write(model);
    } catch (const OutsideScope&) {
      return;
    }
  };
}

}  // namespace tensorlaws::detail
