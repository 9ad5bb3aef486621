#pragma once

#include <tensorlaws/core/profile.hpp>
#include <tensorlaws/core/setup.hpp>

#include "runner/support/json.hpp"

namespace tensorlaws::detail {

/// A name, or an object whose absent fields have their defaults.
Profile profile_from_json(const Json& json);
/// As above, and `setups` gets the `dtypes` and `options` that an adapter lists there.
Profile profile_from_json(const Json& json, Setups& setups);

Json profile_to_json(const Profile& profile, const Setups& setups = {});

}  // namespace tensorlaws::detail
