#include <tensorlaws/core/profile.hpp>

#include <tensorlaws/core/any_operation.hpp>

namespace tensorlaws {
namespace {

Profile enforcing(const Limits& limits) {
  using enum IndexType;
  return {.max_rank = limits.rank.value(),
          .overlapping_assign = true,
          .error_codes = true,
          .limits = limits,
          .aliasing = Aliasing::all(Alias::never),
          .integers_as_indices = true,
          .index_dtypes = {i64, i32, i16, i8, u8}};
}

}  // namespace

Aliasing Aliasing::all(Alias alias) {
  Aliasing aliasing;
  for (const detail::Op& op : detail::blank_ops()) {
    if (const auto entry = detail::sharing_of(op).entry) aliasing.*entry = alias;
  }
  aliasing.clone = Alias::never;
  aliasing.exchange = Alias::may;
  return aliasing;
}

Profile Profile::spec() { return enforcing(spec_limits); }

Profile Profile::wide() { return enforcing(wide_limits); }

Profile Profile::views() {
  Profile profile = wide();
  profile.aliasing = Aliasing::all(Alias::always);
  profile.aliasing.reshape = Alias::may;
  return profile;
}

}  // namespace tensorlaws
