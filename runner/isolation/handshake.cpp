#include "runner/isolation/handshake.hpp"

#include <algorithm>

#include "runner/cases/profile_json.hpp"
#include "runner/isolation/wire.hpp"
#include "runner/support/json.hpp"
#include "runner/support/settings.hpp"
#include "runner/support/text.hpp"

namespace tensorlaws::detail {
namespace {

constexpr std::array<std::string_view, 3> language_names{"cpp", "python", "json"};

Json names_in(const OpSet& operations) {
  Json names = Json::array();
  for (const Op& op : blank_ops()) {
    if (operations[op.index()]) names.push_back(name_of(op));
  }
  return names;
}

OpSet operations_named(const Json& names) {
  OpSet operations;
  for (const Op& op : blank_ops()) {
    operations[op.index()] =
        std::ranges::any_of(names, [&](const Json& name) { return name == name_of(op); });
  }
  return operations;
}

}  // namespace

std::string handshake_of(const Declaration& declaration) {
  return Json{{"wire", wire::version},
              {"profile", profile_to_json(declaration.profile, declaration.setups)},
              {"operations", names_in(declaration.operations)},
              {"stand_ins", names_in(declaration.stand_ins)},
              {"destinations", names_in(declaration.destinations)},
              {"compiles", declaration.compiles},
              {"optimises", declaration.optimises},
              {"takes_huge_programs", declaration.takes_huge_programs},
              {"widens_limits", declaration.widens_limits},
              {"findings", declaration.findings},
              {"slow_to_start", declaration.slow_to_start},
              {"language", language_names.at(static_cast<std::size_t>(declaration.language))},
              {"notes", declaration.notes}}
      .dump();
}

Declaration read_handshake(const std::string& line) {
  const Json handshake = parsed(line);
  if (handshake.contains("error")) {
    throw UsageError("the subject would not start:\n" +
                     indented(handshake["error"].get<std::string>(), "  "));
  }
  if (!handshake.contains("operations"))
    throw UsageError("the subject's process sent no handshake");
  if (handshake.value("wire", 0) != wire::version)
    throw UsageError("the subject's process is from another release of tensorlaws");
  Declaration declaration{.slow_to_start = handshake.at("slow_to_start"),
                          .language = static_cast<Language>(
                              std::ranges::find(language_names, to_text(handshake.at("language"))) -
                              language_names.begin()),
                          .notes = handshake.at("notes"),
                          .compiles = handshake.value("compiles", false),
                          .optimises = handshake.value("optimises", false),
                          .findings = handshake.value("findings", ""),
                          .takes_huge_programs = handshake.value("takes_huge_programs", true),
                          .widens_limits = handshake.value("widens_limits", false)};
  try {
    Json profile = handshake.at("profile");
    if (profile.contains("default_cases")) {
      declaration.default_cases = to_integer(profile["default_cases"], 1, 1'000'000);
      profile.erase("default_cases");
    }
    declaration.profile = profile_from_json(profile, declaration.setups);
  } catch (const BadValue& error) {
    throw UsageError(std::string("the adapter's profile: ") + error.what());
  }
  // It comes and goes, so `handshake_of` leaves it out.
  if (const Json free = handshake.value("device_memory", Json()); free.is_number())
    declaration.device_memory = free.get<Int>();
  declaration.operations = operations_named(handshake.at("operations"));
  declaration.stand_ins = operations_named(handshake.at("stand_ins"));
  declaration.destinations = operations_named(handshake.at("destinations"));
  return declaration;
}

std::string operation_table() {
  Json table = Json::array();
  for (const Op& op : blank_ops()) {
    int arguments = role_of(op) == Role::source ? 0 : 1;
    // A list of tensors joins the first, and a piece is picked from the result.
    for_each_field(op, [&]<class Argument>(const Field&, const Argument&) {
      arguments += OneOf<Argument, Slots, Piece> ? 0 : 1;
    });
    for_each_field_of_type<AxisPair>(op, [&](const Field&, const AxisPair&) { ++arguments; });
    table.push_back({name_of(op), static_cast<int>(role_of(op)), arguments});
  }
  return table.dump();
}

}  // namespace tensorlaws::detail
