#pragma once

#include <tensorlaws/core/profile.hpp>

#include "runner/support/json.hpp"

namespace tensorlaws::detail {

/// A name, or an object whose absent fields have their defaults.
Profile profile_from_json(const Json& json);
Json profile_to_json(const Profile& profile);

}  // namespace tensorlaws::detail
