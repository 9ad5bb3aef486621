// Steers RapidCheck by the same variables as the laws on tensors, and says how to repeat a failure.

#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>

#include <fmt/format.h>

#include "runner/support/settings.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

class RepeatCommand : public testing::EmptyTestEventListener {
 public:
  explicit RepeatCommand(Settings settings) : settings_(std::move(settings)) {}

  void OnTestEnd(const testing::TestInfo& test) override {
    if (!test.result()->Failed()) return;
    std::cout << fmt::format(
        "Repeat it: TENSORLAWS_SEED={} TENSORLAWS_CASES={} ctest --test-dir {} --output-on-failure "
        "-R '^{}\\.{}$'\n",
        settings_.seed, settings_.cases, shell_word(BUILD_DIR), test.test_suite_name(),
        test.name());
  }

 private:
  Settings settings_;
};

}  // namespace
}  // namespace tensorlaws::detail

int main(int argc, char** argv) {
  using namespace tensorlaws::detail;
  testing::InitGoogleTest(&argc, argv);
  try {
    const Settings settings = settings_from_environment({.cases = DEFAULT_CASES});
    setenv("RC_PARAMS",
           fmt::format("seed={} max_success={}", settings.seed, settings.cases).c_str(), 1);
    testing::UnitTest::GetInstance()->listeners().Append(new RepeatCommand(settings));
  } catch (const UsageError& error) {
    std::cerr << "tensorlaws: " << error.what() << '\n';
    return 2;
  }
  return RUN_ALL_TESTS();
}
