// Two correct libraries that declare no profile: a failure on either is a false alarm.

#include <tensorlaws/gtest.hpp>

#include "mutants/library.hpp"
#include "sdk/cpp/tests/dense_library.hpp"

TENSORLAWS_SUITE(dense, DenseLibrary);
TENSORLAWS_SUITE(strided, tensorlaws::detail::mutants::Library);
