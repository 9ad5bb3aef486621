#include "runner/protocol/protocol_subject.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include <fmt/format.h>

#include <tensorlaws/reference/steps.hpp>

#include "runner/cases/argument_reader.hpp"
#include "runner/cases/case_file.hpp"
#include "runner/cases/profile_json.hpp"
#include "runner/cases/setup_json.hpp"
#include "runner/support/base64.hpp"
#include "runner/support/settings.hpp"

namespace tensorlaws::detail {
namespace {

constexpr Int protocol_version = 1;
/// An answer to `values` may be longer by twice the bytes of its tensor.
constexpr std::size_t longest_line = 1 << 20;

/// The worker has refused a request, or has called it unsupported.
struct Declined {
  Observation seen;
};

[[noreturn]] void reject_answer(std::string_view cause, std::string_view request,
                                std::string_view answer) {
  constexpr std::size_t shown = 400;
  const auto cut = [](std::string_view line) {
    return fmt::format("{}{}", line.substr(0, shown), line.size() > shown ? " ..." : "");
  };
  throw UsageError(fmt::format("the worker broke the protocol: {}\n  request: {}\n  answer:  {}",
                               cause, cut(request), cut(answer)));
}

Json parsed_answer(const std::string& line) {
  int keys = 0;
  const auto within_limits = [&](int depth, Json::parse_event_t event, const Json& /*part*/) {
    keys += event == Json::parse_event_t::key ? 1 : 0;
    if (depth > 32 || keys > 4'096)
      throw BadValue("it is past the limit of 32 levels or 4096 keys");
    return true;
  };
  Json json = Json::parse(std::string_view(line), within_limits, false);
  if (json.is_discarded()) throw BadValue("it is not one JSON object in UTF-8");
  return json;
}

std::optional<Observation> to_declined(Fields& fields) {
  Observation seen;
  const auto because = [&](Outcome outcome) {
    return
        [&seen, outcome](const Json& why) { seen = {.outcome = outcome, .message = to_text(why)}; };
  };
  if (fields.optional("refused", because(Outcome::refused))) {
    fields.optional("code", [&](const Json& code) {
      seen.code = static_cast<int>(to_integer(code, 0, std::numeric_limits<int>::max()));
    });
    return seen;
  }
  return fields.optional("unsupported", because(Outcome::unsupported)) ? std::optional(seen)
                                                                       : std::nullopt;
}

OpSet to_operations(const Json& names) {
  OpSet operations = ops<op::Inspect>();
  for (const Json& name : to_array(names, longest_list)) {
    const auto* op =
        std::ranges::find(blank_ops(), to_text(name), [](const Op& one) { return name_of(one); });
    if (op != blank_ops().end()) {
      operations.set(op->index());
    } else if (name != "begin" && name != "dims" && name != "values" && name != "from_cycle" &&
               name != "sample") {
      throw BadValue("unknown operation " + excerpt(name));
    }
  }
  if (!operations[op_index<op::FromValues>]) throw BadValue("it must list \"from_values\"");
  return operations;
}

OpSet to_destinations(const Json& names) {
  OpSet operations;
  for (const Json& name : to_array(names, longest_list)) {
    const auto* op = std::ranges::find_if(blank_ops(), [&](const Op& one) {
      return name_of(one) == to_text(name) && can_take_a_destination(one);
    });
    if (op == blank_ops().end()) throw BadValue(excerpt(name) + " is no operation that takes one");
    operations.set(op->index());
  }
  return operations;
}

/// `program`, where a result that went to a destination is known by the name of that.
Program with_one_name_for_a_destination(Program program, const Forecasts& forecasts) {
  std::map<Slot, Slot> names;
  std::uint32_t made = 0;
  for (std::size_t k = 0; k < forecasts.size(); ++k) {
    Step& step = program.steps[k];
    for_each_input(step, [&](Slot& slot) { slot = names.at(slot); });
    if (!makes_tensor(step.op)) continue;
    const Slot name = step.op.into.value_or(Slot{made++});
    if (!forecasts[k].refusal) names[step.out] = name;
    step.out = name;
  }
  return program;
}

/// Of a huge tensor's cells, only the first turn is sent.
std::string request_for(const Step& step, const Program& program) {
  const auto* source = program.setup.is_huge ? std::get_if<op::FromValues>(&step.op) : nullptr;
  const auto turn = source ? cycle_of(source->values) : std::nullopt;
  if (!turn) return to_json(step, program, JsonStyle::request);
  return Json{{"op", "from_cycle"},
              {"out", name_of(program, step.out)},
              {"dims", source->dims},
              {"values", to_base64(program.setup.encoding.elements(*turn))}}
      .dump();
}

class ProtocolSubject final : public Subject {
 public:
  explicit ProtocolSubject(Channel& channel) : channel_(channel) {
    try {
      ask(fmt::format(R"({{"op":"hello","protocol":{}}})", protocol_version), [&](Fields& fields) {
        fields.required("protocol", [](const Json& version) {
          if (version != protocol_version)
            throw BadValue(fmt::format("this release speaks version {}", protocol_version));
        });
        fields.required("operations", [&](const Json& j) {
          declaration_.operations = to_operations(j);
          declaration_.takes_huge_programs = std::ranges::count(j, Json("from_cycle")) > 0 &&
                                             std::ranges::count(j, Json("sample")) > 0;
        });
        fields.optional("destinations",
                        [&](const Json& j) { declaration_.destinations = to_destinations(j); });
        fields.optional("profile", [&](const Json& j) {
          declaration_.profile = profile_from_json(j, declaration_.setups);
        });
      });
    } catch (const Declined& declined) {
      throw UsageError("the worker declined hello: " + declined.seen.message);
    }
  }

  Trace run(const Program& given, const Forecasts& forecasts, const Profile& /*profile*/,
            Progress& progress) override {
    const Program program = with_one_name_for_a_destination(given, forecasts);

    Trace trace;
    for (std::size_t k = 0; k < forecasts.size(); ++k) {
      progress.step = static_cast<std::uint32_t>(k);
      try {
        if (k == 0) begin(program.setup);
        trace.push_back(perform(program, program.steps[k], forecasts[k]));
      } catch (const Declined& declined) {
        trace.push_back(declined.seen);
      } catch (const UsageError& mistake) {
        trace.push_back({.outcome = Outcome::unusable, .message = mistake.what()});
      }
      if (!can_go_on(trace.back(), forecasts[k])) break;
    }
    return trace;
  }

  Declaration declaration() const override { return declaration_; }

 private:
  /// `read` takes the fields of the answer. Any other field is a mistake.
  void ask(const std::string& request, const std::function<void(Fields&)>& read,
           std::size_t longest = longest_line) {
    std::string line;
    try {
      line = channel_.ask(request, longest);
      const Json answer = parsed_answer(line);
      Fields fields(answer);
      const std::optional<Observation> declined = to_declined(fields);
      if (!declined && read) read(fields);
      fields.finish();
      if (declined) throw Declined{*declined};
    } catch (const BadValue& error) {
      reject_answer(error.what(), request, line);
    } catch (const LineTooLong& too_long) {
      reject_answer(fmt::format("a line is past the limit of {} bytes", longest), request,
                    too_long.start + " ...");
    }
  }

  void begin(const Setup& setup) {
    const std::string request = Json{{"op", "begin"},
                                     {"dtype", name_of(setup.dtype())},
                                     {"options", choices_to_json(setup.options)}}
                                    .dump();
    try {
      ask(request, {});
    } catch (const Declined& declined) {
      // It would pass for the refusal of an invalid first step.
      if (declined.seen.outcome == Outcome::refused)
        reject_answer("it refused a type or an option that it listed", request,
                      declined.seen.message);
      throw;
    }
  }

  Observation perform(const Program& program, const Step& step, const Forecast& forecast) {
    const Dtype dtype = program.setup.dtype();
    Observation seen;
    if (gives_value(step.op)) {
      ask(to_json(step, program, JsonStyle::request), [&](Fields& fields) {
        fields.required("value", [&](const Json& j) {
          if (!j.is_null() || !std::holds_alternative<op::Observe>(step.op))
            seen.value = to_element(to_text(j), dtype);
        });
      });
      return seen;
    }
    if (!std::holds_alternative<op::Inspect>(step.op)) ask(request_for(step, program), {});

    const std::string tensor = name_of(program, shown_by(step));
    ask(fmt::format(R"({{"op":"dims","in":"{}"}})", tensor), [&](Fields& fields) {
      fields.required("dims", [&](const Json& j) { seen.dims = to_extents(j); });
      fields.optional("dtype", [&](const Json& j) { seen.dtype = to_text(j); });
    });
    const bool has_its_type = seen.dtype.empty() || seen.dtype == name_of(dtype);
    if (!can_go_on(seen, forecast) || !has_its_type || !reads_cells(step)) return seen;

    const bool is_sampled = !forecast.samples.empty();
    const Int count = is_sampled ? std::ssize(forecast.samples) : cell_count(forecast.dims);
    const std::size_t bytes = static_cast<std::size_t>(count) * width_of(dtype);
    const auto read_values = [&](const Json& j) {
      seen.cells = from_base64(to_text(j));
      if (!seen.cells) throw BadValue("it is not base64");
      if (seen.cells->size() != bytes)
        throw BadValue(fmt::format("it has {} bytes, where {} cells of {} have {}",
                                   seen.cells->size(), count, name_of(dtype), bytes));
    };
    ask(
        is_sampled ? Json{{"op", "sample"}, {"in", tensor}, {"indices", forecast.samples}}.dump()
                   : fmt::format(R"({{"op":"values","in":"{}"}})", tensor),
        [&](Fields& fields) { fields.required("values", read_values); }, longest_line + 2 * bytes);
    return seen;
  }

  /// An extent that has wrapped past `int64` is the library's wrong shape, and no mistake of the
  /// worker's.
  static Ints to_extents(const Json& json) {
    Ints dims;
    for (const Json& extent : to_array(json, longest_list)) {
      const bool is_vast = extent.is_number() && std::fabs(extent.get<double>()) >= 0x1p63 &&
                           (extent.is_number_float() || extent.get<Int>() < 0);
      const bool is_whole = extent.is_number_float() && !is_vast &&
                            std::trunc(extent.get<double>()) == extent.get<double>();
      dims.push_back(is_vast ? -1 : is_whole ? extent.get<Int>() : to_integer(extent));
    }
    return dims;
  }

  Channel& channel_;
  Declaration declaration_{.slow_to_start = true, .language = Language::json};
};

}  // namespace

std::shared_ptr<Subject> protocol_subject(Channel& channel) {
  return std::make_shared<ProtocolSubject>(channel);
}

}  // namespace tensorlaws::detail
