#include <algorithm>

#include "mutants/fault.hpp"

namespace tensorlaws::detail::mutants {
namespace {

struct StridesTakeTheInversePermutation : Library {
  static constexpr About about{
      "strides_take_the_inverse_permutation", "permutation map",
      "A permute of a cube moves its strides by the inverse.",
      R"({"op": "from_values", "out": "a", "dims": [2, 2, 2], "values": {"pattern": "counting", "count": 8}},
         {"op": "permute", "in": "a", "out": "b", "axes": [1, 2, 0]},
         {"op": "inspect", "in": "b"})"};

  Tensor permute(Tensor& t, List axes) override {
    Tensor result = Library::permute(t, axes);
    if (result.dims != t.dims) return result;
    for (Int k = 0; k < rank(t); ++k) result.strides[wrap(axes[k], rank(t))] = t.strides[k];
    return result;
  }
};

struct DistantTransposeMovesTheAxis : Library {
  static constexpr About about{
      "distant_transpose_moves_the_axis", "permutation map",
      "A transpose of axes three or more apart moves one and shifts the rest.",
      R"({"op": "from_values", "out": "a", "dims": [1, 1, 1, 2], "values": [1, 2]},
         {"op": "transpose", "in": "a", "out": "b", "axes": [0, 3]})"};

  Tensor transpose(Tensor& t, Int a, Int b) override {
    Tensor result = Library::transpose(t, a, b);
    if (rank(t) < 4 || wrap(b, rank(t)) - wrap(a, rank(t)) < 3) return result;
    result = t;
    for (Int k = wrap(a, rank(t)); k < wrap(b, rank(t)); ++k)
      result = Library::transpose(result, k, k + 1);
    return result;
  }
};

struct PixelShuffleSwapsBlockAxes : Library {
  static constexpr About about{
      "pixel_shuffle_swaps_block_axes", "permutation map",
      "The depth-to-space permutation with a square block goes to a kernel that exchanges the "
      "block's rows and columns.",
      R"({"op": "from_values", "out": "a", "dims": [1, 1, 2, 2, 1, 1], "values": [1, 2, 3, 4]},
         {"op": "permute", "in": "a", "out": "b", "axes": [0, 1, 4, 2, 5, 3]},
         {"op": "inspect", "in": "b"})"};

  Tensor permute(Tensor& t, List axes) override {
    Tensor result = Library::permute(t, axes);
    Ints order;
    for (const Int axis : axes) order.push_back(wrap(axis, rank(t)));
    if (order == Ints{0, 1, 4, 2, 5, 3} && t.dims[2] == t.dims[3])
      std::swap(result.strides[3], result.strides[5]);
    return result;
  }
};

struct ChannelsLast3dSwapsSquarePlane : Library {
  static constexpr About about{
      "channels_last_3d_swaps_square_plane", "permutation map",
      "The special case for the permutation (0, 2, 3, 4, 1) swaps height and width when they are "
      "equal.",
      R"({"op": "from_values", "out": "a", "dims": [1, 2, 1, 2, 2], "values": {"pattern": "counting", "count": 8}},
         {"op": "permute", "in": "a", "out": "b", "axes": [0, 2, 3, 4, 1]},
         {"op": "inspect", "in": "b"})"};

  Tensor permute(Tensor& t, List axes) override {
    Tensor result = Library::permute(t, axes);
    Ints order;
    for (const Int axis : axes) order.push_back(wrap(axis, rank(t)));
    if (order == Ints{0, 2, 3, 4, 1} && t.dims[3] == t.dims[4])
      std::swap(result.strides[2], result.strides[3]);
    return result;
  }
};

struct SpaceToDepthBlockAxesSwapped : Library {
  static constexpr About about{
      "space_to_depth_block_axes_swapped", "permutation map",
      "The rank-6 space-to-depth permute of square blocks is sent to a kernel that orders the two "
      "block axes the other way.",
      R"({"op": "from_values", "out": "a", "dims": [1, 1, 1, 2, 1, 2], "values": {"pattern": "counting", "count": 4}},
         {"op": "permute", "in": "a", "out": "b", "axes": [0, 3, 5, 1, 2, 4]},
         {"op": "inspect", "in": "b"})"};

  Tensor permute(Tensor& t, List axes) override {
    Tensor result = Library::permute(t, axes);
    Ints order;
    for (const Int axis : axes) order.push_back(wrap(axis, rank(t)));
    if (order == Ints{0, 3, 5, 1, 2, 4} && t.dims[3] == t.dims[5])
      std::swap(result.strides[1], result.strides[2]);
    return result;
  }
};

[[maybe_unused]] const bool permutation_map_planted =
    plant<StridesTakeTheInversePermutation, DistantTransposeMovesTheAxis,
          PixelShuffleSwapsBlockAxes, ChannelsLast3dSwapsSquarePlane,
          SpaceToDepthBlockAxesSwapped>();

}  // namespace
}  // namespace tensorlaws::detail::mutants
