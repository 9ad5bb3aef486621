#include "runner/kernel/journal.hpp"

#include <algorithm>

#include <tensorlaws/core/special_values.hpp>
#include <tensorlaws/reference/steps.hpp>

#include "runner/cases/kernel_json.hpp"
#include "runner/explain/difference.hpp"

namespace tensorlaws::detail {
namespace {

std::string line_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

void read_tensor(const Json& line, Attempt& attempt) {
  attempt.tensors.push_back({line.at(1), line.at(2), line.at(3), line.at(4), line.at(5), line.at(6),
                             line.at(7), line.at(8), line.at(9), line.at(11)});
  const TensorNote& note = attempt.tensors.back();
  std::string words = note.type + ' ' + bracketed(note.dims);
  for (const ValueField& field : value_fields)
    words += (note.ruled_out & field.values) != 0 ? ", no " + std::string(field.name) : "";
  if (attempt.draw.tensors.size() < most_draws_of_a_kind)
    attempt.draw.tensors.emplace_back(note.name, words);
  for (const Json& twist : line.at(10)) attempt.draw.twists.push_back(to_twist(twist));
}

void read_ending(const Json& line, KernelEnding& ending) {
  ending = {line.at(1), {line.at(2), line.at(3), line.at(4), line.at(5)},
            line.at(6), line.at(7),
            line.at(8), line.at(9)};
}

}  // namespace

Int Attempt::cells() const {
  Int count = 0;
  for (const TensorNote& note : tensors) count = std::max(count, cell_count(note.dims));
  return count;
}

const TensorNote* Attempt::tensor(std::string_view name) const {
  const auto found = std::ranges::find(tensors, name, &TensorNote::name);
  return found == tensors.end() ? nullptr : &*found;
}

void Journal::start_again() { sink_("[\"again\"]\n"); }

void Journal::integer(const std::string& name, Int value, Int least, bool is_size) {
  sink_(line_of({"integer", name, value, least, is_size}));
}

void Journal::choice(const std::string& name, std::span<const std::string> up_to_the_chosen) {
  sink_(line_of({"choice", name, std::vector(up_to_the_chosen.begin(), up_to_the_chosen.end())}));
}

void Journal::list(const std::string& name, const Ints& entries,
                   const std::vector<std::string>& traits, bool is_size) {
  sink_(line_of({"list", name, entries, traits, is_size}));
}

void Journal::tensor(const TensorNote& note, std::span<const Twist> twists) {
  Json listed = Json::array();
  for (const Twist& twist : twists) listed.push_back(twist_to_json(twist));
  sink_(line_of({"tensor", note.name, note.type, note.dims, note.strides, note.pool_rows,
                 note.misalignment, note.allowed, note.like, note.is_unnamed, listed,
                 note.ruled_out}));
}

std::string Journal::line_for(const KernelEnding& ending) {
  const KernelFault& fault = ending.fault;
  return line_of({"end", ending.outcome, fault.kind, fault.message, fault.statement, fault.specials,
                  ending.judged_cells, ending.is_interpreted, ending.spoils, ending.ran_once});
}

std::string line_for(const KernelRequest& request) {
  KernelDraw draw = request.draw;
  draw.tensors.clear();
  return line_of({kernel_to_json(draw), request.dice ? Json(*request.dice) : Json(), request.mix,
                  request.sizes, request.max_cells});
}

KernelRequest to_kernel_request(std::string_view line) {
  const Json json = parsed(line);
  KernelRequest request{to_kernel_draw(json.at(0)), {}, json.at(2), json.at(3), json.at(4)};
  if (!json.at(1).is_null()) request.dice = json.at(1).get<std::uint64_t>();
  return request;
}

bool take_attempt(std::string_view& text, const KernelRequest& request, Attempt& attempt) {
  const KernelDraw& sent = request.draw;
  const Attempt blank{{},
                      {.test = sent.test,
                       .check = sent.check,
                       .seed = sent.seed,
                       .values = sent.values,
                       .cells = sent.cells}};
  attempt = blank;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    const Json line = parsed(text.substr(0, end));
    text.remove_prefix(end + 1);
    const std::string& what = to_text(line.at(0));
    if (what == "integer") {
      attempt.draw.integers.emplace_back(line.at(1), line.at(2));
      attempt.least[line.at(1)] = line.at(3);
      attempt.sizes += line.at(4) ? 1 : 0;
    } else if (what == "choice") {
      std::vector<std::string>& labels = attempt.earlier_choices[line.at(1)] = line.at(2);
      attempt.draw.choices.emplace_back(line.at(1), labels.at(labels.size() - 1));
      labels.pop_back();
    } else if (what == "list") {
      attempt.draw.lists.emplace_back(line.at(1), line.at(2));
      for (const Json& trait : line.at(3)) attempt.list_traits.insert(to_text(trait));
      attempt.sizes += line.at(4) ? 1 : 0;
    } else if (what == "tensor") {
      read_tensor(line, attempt);
    } else if (what == "again") {
      attempt = blank;

    } else {
      read_ending(line, attempt);
      return true;
    }
  }
  return false;
}

}  // namespace tensorlaws::detail
