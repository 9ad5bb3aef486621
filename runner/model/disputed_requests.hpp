#pragma once

#include <vector>

#include <tensorlaws/core/subject.hpp>

namespace tensorlaws::detail {

/// Whether a valid `pad` reflects or wraps more cells than its axis has.
bool is_wide_pad(const op::Pad& pad, const Ints& input);

/// Good libraries give a meaning of their own to some requests, most of which the spec refuses.
/// For such a request this says which kind it is. Only a subject with error codes is sent one.
const char* dispute_over(const Op& op, const std::vector<Ints>& inputs, const Forecast& forecast,
                         const Profile& profile);

}  // namespace tensorlaws::detail
