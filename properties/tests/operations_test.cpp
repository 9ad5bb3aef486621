// The places where an operation can be forgotten with no compile error. Each test names one.

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "libraries/impl/impl_subject.hpp"
#include "properties/laws.hpp"
#include "runner/cases/case_file.hpp"
#include "runner/support/settings.hpp"

namespace tensorlaws::detail {
namespace {

const std::filesystem::path source_dir = SOURCE_DIR;

void expect_every_operation(const OpSet& found, std::string_view place) {
  for (const Op& op : blank_ops())
    EXPECT_TRUE(found[op.index()]) << place << " lacks " << name_of(op);
}

TEST(every_operation, is_in_the_adapter_of_impl) {
  expect_every_operation(impl_subject()->declaration().operations,
                         "libraries/impl/impl_subject.cpp");
}

TEST(every_operation, has_a_law_of_its_own) {
  OpSet needed = ops<op::FromValues, op::Inspect>();
  for (const Op& op : blank_ops()) {
    const Scope without{Profile::views(), OpSet().set().reset(op.index())};
    for (const Law& law : ordinary_laws()) {
      if (law.obstacle(without)) needed.set(op.index());
    }
  }
  expect_every_operation(needed, "properties/laws/");
}

TEST(every_operation, has_a_recorded_case) {
  OpSet recorded;
  for (const auto& file : case_files_in(source_dir / "properties/regressions")) {
    read_cases(file, replayed_cells, [&](const Case& one) {
      for (const Step& step : one.program.steps) recorded.set(step.op.index());
    });
  }
  expect_every_operation(recorded, "properties/regressions/");
}

TEST(every_operation, is_in_the_manual) {
  for (const char* page : {"docs/semantics.md", "docs/case-format.md", "docs/libraries.md"}) {
    std::ostringstream text;
    text << std::ifstream(source_dir / page).rdbuf();
    OpSet described = ops<op::Inspect>();
    for (const Op& op : blank_ops()) {
      const std::string name(name_of(op));
      for (const std::string& spelling : {'`' + name + '`', name + '('}) {
        if (text.str().find(spelling) != std::string::npos) described.set(op.index());
      }
    }
    expect_every_operation(described, page);
  }
}

}  // namespace
}  // namespace tensorlaws::detail
