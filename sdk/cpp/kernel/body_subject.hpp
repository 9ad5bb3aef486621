#pragma once

#include <memory>
#include <string>

#include <tensorlaws/gtest/kernel_case.hpp>

#include "runner/cases/case_file.hpp"

// The body of a `check_kernel` as a subject, so that it has the isolation of any other. Only the
// body knows what it draws. So a trial carries the seed and any integers that are settled, and the
// subject's note brings back all that were drawn.

namespace tensorlaws::detail {

std::shared_ptr<Subject> body_subject(KernelBody body);

Trial trial_carrying(const KernelDraw& draw);

/// Moves the integers from the front of the subject's last words to `draw`.
void take_integers(std::string& last_words, KernelDraw& draw);

}  // namespace tensorlaws::detail
