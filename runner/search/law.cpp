#include "runner/search/law.hpp"

#include <fnmatch.h>

#include <algorithm>

#include <rapidcheck/Random.h>

namespace tensorlaws::detail {

Trial case_of(const Law& law, const Scope& scope, std::uint64_t seed, Int index) {
  std::uint64_t name = 0;
  for (const char letter : law.name) name = name * 131 + static_cast<unsigned char>(letter);
  rc::Random random({seed, name, static_cast<std::uint64_t>(index), 0});
  return law.trial(scope, random.next(), static_cast<int>(std::min<Int>(index, rc::kNominalSize)));
}

Laws matching(Laws laws, const std::string& glob) {
  const auto matches = [&](const std::string& name) {
    return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
  };
  std::erase_if(laws, [&](const Law& law) {
    return !matches(law.name) && !matches(std::string(law.family()));
  });
  return laws;
}

}  // namespace tensorlaws::detail
