// OpenCV's copy kernels, through the checks for a bare kernel, and its matrices as a subject.

#include <opencv2/core.hpp>

#include <tensorlaws/gtest.hpp>

namespace {

using tensorlaws::Int;
using tensorlaws::Unsupported;
using List = std::span<const std::int64_t>;

std::vector<int> ints(List list) { return {list.begin(), list.end()}; }

/// A matrix over our own memory. OpenCV has no read-only one.
template <class T>
cv::Mat wrapped(const T* cells, const std::vector<int>& dims) {
  return cv::Mat(dims, cv::DataType<T>::type, const_cast<T*>(cells));
}

template <class T>
class opencv : public testing::Test {};

using Cells = testing::Types<std::uint8_t, float>;
TYPED_TEST_SUITE(opencv, Cells, );

TYPED_TEST(opencv, transpose) {
  using T = TypeParam;
  EXPECT_TRUE(tensorlaws::check_permute<T>({1, 0}, [](const T* in, T* out, List dims) {
    cv::transpose(wrapped(in, ints(dims)), wrapped(out, ints({{dims[1], dims[0]}})));
  }));
}

TYPED_TEST(opencv, transposeND) {
  using T = TypeParam;
  for (const tensorlaws::Ints& axes :
       std::vector<tensorlaws::Ints>{{1, 0}, {1, 2, 0}, {1, 0, 2}, {0, 3, 1, 2}, {0, 2, 1, 3}}) {
    EXPECT_TRUE(tensorlaws::check_permute<T>(axes, [&](const T* in, T* out, List dims) {
      std::vector<int> permuted;
      for (const std::int64_t axis : axes) permuted.push_back(static_cast<int>(dims[axis]));
      cv::transposeND(wrapped(in, ints(dims)), ints(axes), wrapped(out, permuted));
    }));
  }
}

TYPED_TEST(opencv, copyToBetweenRegions) {
  using T = TypeParam;
  const auto region = [](const T* cells, List strides, List dims) {
    const std::vector<int> extents = ints(dims);
    return cv::Mat(extents[0], extents[1], cv::DataType<T>::type, const_cast<T*>(cells),
                   strides[0] * sizeof(T));
  };
  EXPECT_TRUE(tensorlaws::check_strided_copy<T>(
      [&](const T* in, List in_strides, T* out, List out_strides, List dims) {
        region(in, in_strides, dims).copyTo(region(out, out_strides, dims));
      },
      {.rank = 2, .positive_strides = true, .dense_last_axis = true}));
}

/// Each function takes its `dst`. It allocates one that is empty, and writes through a region.
template <class T>
class Matrices {
 public:
  using Element = T;
  using Tensor = cv::Mat;
  using Tensors = std::span<Tensor* const>;

  /// An empty matrix keeps no shape, and most arguments are `int`s that only a debug build checks.
  static tensorlaws::Profile profile() {
    return {.min_rank = 2,
            .max_rank = 2,
            .min_argument = -INT32_MAX,
            .max_argument = INT32_MAX,
            .empty_tensors = false,
            .negative_positions = false,
            .invalid_requests = false};
  }

  Tensor from_values(List dims, std::span<const T> values) {
    return wrapped(values.data(), ints(dims)).clone();
  }
  std::array<Int, 2> dims(const Tensor& t) { return {t.rows, t.cols}; }
  T read(Tensor& t, List at) { return t.at<T>(ints(at).data()); }
  void write(Tensor& t, List at, T value) { t.at<T>(ints(at).data()) = value; }
  void assign(Tensor& target, Tensor& source) { source.copyTo(target); }

  Tensor narrow(Tensor& t, Int axis, Int start, Int length) {
    const cv::Range range(static_cast<int>(start), static_cast<int>(start + length));
    return axis == 0 ? t.rowRange(range) : t.colRange(range);
  }

  Tensor clone(Tensor& t) { return t.clone(); }
  void clone_into(Tensor& t, Tensor& out) { t.copyTo(out); }

  Tensor permute(Tensor& t, List axes) { return made(&Matrices::permute_into, t, axes); }
  void permute_into(Tensor& t, List axes, Tensor& out) {
    if (axes[0] == 0) return t.copyTo(out);
    cv::transpose(t, out);
  }

  Tensor flip(Tensor& t, Int axis) { return made(&Matrices::flip_into, t, axis); }
  void flip_into(Tensor& t, Int axis, Tensor& out) { cv::flip(t, out, static_cast<int>(axis)); }

  Tensor concat(Tensors tensors, Int axis) { return made(&Matrices::concat_into, tensors, axis); }
  void concat_into(Tensors tensors, Int axis, Tensor& out) {
    std::vector<Tensor> pieces;
    for (const Tensor* piece : tensors) pieces.push_back(*piece);
    if (axis == 0) return cv::vconcat(pieces, out);
    cv::hconcat(pieces, out);
  }

  Tensor tile(Tensor& t, List counts) { return made(&Matrices::tile_into, t, counts); }
  void tile_into(Tensor& t, List counts, Tensor& out) {
    cv::repeat(t, ints(counts)[0], ints(counts)[1], out);
  }

  Tensor pad(Tensor& t, List before, List after, tensorlaws::PadMode mode, T value) {
    return made(&Matrices::pad_into, t, before, after, mode, value);
  }
  void pad_into(Tensor& t, List before, List after, tensorlaws::PadMode mode, T value,
                Tensor& out) {
    using enum tensorlaws::PadMode;
    if (mode == constant && !std::isfinite(value)) throw Unsupported{"a constant is a double"};
    const int border = mode == constant  ? cv::BORDER_CONSTANT
                       : mode == edge    ? cv::BORDER_REPLICATE
                       : mode == reflect ? cv::BORDER_REFLECT_101
                                         : cv::BORDER_WRAP;
    const std::vector<int> low = ints(before), high = ints(after);
    // Unless it is isolated, a region is padded with the cells of its parent.
    cv::copyMakeBorder(t, out, low[0], high[0], low[1], high[1], border | cv::BORDER_ISOLATED,
                       cv::Scalar(value));
  }

  Tensor where(Tensor& t, std::span<const std::uint8_t> mask, Tensor& other) {
    return made(&Matrices::where_into, t, mask, other);
  }
  void where_into(Tensor& t, std::span<const std::uint8_t> mask, Tensor& other, Tensor& out) {
    other.copyTo(out);
    t.copyTo(out, wrapped(mask.data(), {t.rows, t.cols}));
  }

  /// A copy of a header that is made from their address and the step between rows.
  Tensor exchange(Tensor& t) { return Tensor(t.rows, t.cols, t.type(), t.data, t.step).clone(); }

 private:
  Tensor made(auto into, auto&... arguments) {
    Tensor out;
    (this->*into)(arguments..., out);
    return out;
  }
};

}  // namespace

TENSORLAWS_SUITE(opencv_u8, Matrices<std::uint8_t>);
TENSORLAWS_SUITE(opencv_f32, Matrices<float>);
