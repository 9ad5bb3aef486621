// OpenCV's copy kernels, through the checks for a bare kernel.

#include <opencv2/core.hpp>

#include <tensorlaws/gtest.hpp>

namespace {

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

}  // namespace
