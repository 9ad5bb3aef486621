#include "runner/isolation/wire.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <system_error>

#include "runner/cases/profile_json.hpp"
#include "runner/cases/setup_json.hpp"
#include "runner/model/compiled.hpp"
#include "runner/support/descriptor.hpp"

namespace tensorlaws::detail::wire {
namespace {

/// An argument says what it is, so that the Python side needs no table of operations.
enum Tag : Int {
  number,
  none,
  list,
  cells,
  tensor,
  pair,
  tensors,
  mask,
  items,
  text,
  piece,
  element,
  flag,
  pick_items,
  /// Only for Python, which repeats one turn.
  cycle,
  /// Only for a reader in C++, which works out the cells itself.
  recipe
};

constexpr Int absent = -1;
constexpr std::size_t word_size = sizeof(Int);

/// A count, and then the items, padded to whole words.
template <class Item>
void put_list(Words& words, std::span<const Item> items) {
  words.push_back(std::ssize(items));
  if (items.empty()) return;
  const std::size_t start = words.size();
  words.resize(start + (items.size_bytes() + word_size - 1) / word_size);
  words.back() = 0;
  std::memcpy(&words[start], items.data(), items.size_bytes());
}

template <class Item>
void put_optional(Words& words, const std::optional<std::vector<Item>>& items) {
  if (items) return put_list<Item>(words, *items);
  words.push_back(absent);
}

Int take(Cursor& cursor) {
  if (cursor.empty()) throw std::out_of_range("a message is cut short");
  const Int word = cursor.front();
  cursor = cursor.subspan(1);
  return word;
}

/// An item counts as `units`, if the list was put as one of smaller items.
template <class Item>
std::optional<std::vector<Item>> take_optional(Cursor& cursor, Int units = 1) {
  Int count = take(cursor);
  if (count == absent) return std::nullopt;
  count /= units;
  if (static_cast<std::size_t>(count) > cursor.size_bytes() / sizeof(Item)) {
    throw std::out_of_range("a list is cut short");
  }
  std::vector<Item> items(count);
  const std::size_t bytes = items.size() * sizeof(Item);
  if (count > 0) std::memcpy(static_cast<void*>(items.data()), cursor.data(), bytes);
  cursor = cursor.subspan((bytes + word_size - 1) / word_size);
  return items;
}

template <class Item>
std::vector<Item> take_list(Cursor& cursor, Int units = 1) {
  auto items = take_optional<Item>(cursor, units);
  return items ? std::move(*items) : std::vector<Item>();
}

std::string take_text(Cursor& cursor) {
  const auto letters = take_list<char>(cursor);
  return {letters.begin(), letters.end()};
}

void put_bits(Words& words, Bits bits) {
  words.insert(words.end(), {static_cast<Int>(bits.low), static_cast<Int>(bits.high)});
}

Bits take_bits(Cursor& cursor) {
  return {static_cast<std::uint64_t>(take(cursor)), static_cast<std::uint64_t>(take(cursor))};
}

void put_setup(Words& words, const Setup& setup) {
  words.push_back(static_cast<Int>(setup.dtype()));
  put_list<Bits>(words, setup.encoding.listed());
  put_list<char>(words, setup.options.empty() ? "" : choices_to_json(setup.options).dump());
  words.insert(words.end(), {setup.calls, setup.is_unoptimised ? 1 : 0, setup.is_huge ? 1 : 0});
  put_list<char>(words, setup.attachments);
}

Setup take_setup(Cursor& cursor) {
  const auto dtype = static_cast<Dtype>(take(cursor));
  Setup setup{Encoding(dtype, take_list<Bits>(cursor))};
  if (const auto options = take_text(cursor); !options.empty())
    setup.options = to_choices(parsed(options));
  setup.calls = static_cast<int>(take(cursor));
  setup.is_unoptimised = take(cursor) != 0;
  setup.is_huge = take(cursor) != 0;
  take_list<char>(cursor);  // Only Python has attachments.
  return setup;
}

/// Their count, and for each the index of its type and what it holds.
void put_items(Words& words, const auto& all) {
  const Overloaded put_one{
      [&](Int index) { words.push_back(index); },
      [&](const item::Slice& slice) {
        words.insert(words.end(), {slice.start ? 1 : 0, slice.start.value_or(0), slice.stop ? 1 : 0,
                                   slice.stop.value_or(0), slice.step});
      },
      [&](const item::List& listed) { put_list<Int>(words, listed.indices); },
      [&](const item::Masked& masked) { put_list<std::uint8_t>(words, masked.mask); },
      [&](const item::IndexTensor& index) {
        put_list<Int>(words, index.dims);
        put_list<Int>(words, index.indices);
        words.insert(words.end(), {static_cast<Int>(index.type), static_cast<Int>(index.layout)});
      },
      [&](const item::MaskTensor& masked) {
        put_list<Int>(words, masked.dims);
        put_list<std::uint8_t>(words, masked.mask);
        words.push_back(static_cast<Int>(masked.layout));
      },
      [](OneOf<item::NewAxis, item::Ellipsis> auto) {},
  };
  words.push_back(std::ssize(all));
  for (const auto& one : all) {
    words.push_back(static_cast<Int>(one.index()));
    std::visit(put_one, one);
  }
}

template <class... Kinds>
void take_items(Cursor& cursor, std::vector<std::variant<Kinds...>>& all) {
  const auto bound = [&] {
    const bool present = take(cursor) != 0;
    const Int word = take(cursor);
    return present ? std::optional(word) : std::nullopt;
  };
  const Overloaded take_one{
      [&](Int& index) { index = take(cursor); },
      [&](item::Slice& slice) { slice = {bound(), bound(), take(cursor)}; },
      [&](item::List& listed) { listed.indices = take_list<Int>(cursor); },
      [&](item::Masked& masked) { masked.mask = take_list<std::uint8_t>(cursor); },
      [&](item::IndexTensor& index) {
        index = {take_list<Int>(cursor), take_list<Int>(cursor),
                 static_cast<IndexType>(take(cursor)), static_cast<IndexLayout>(take(cursor))};
      },
      [&](item::MaskTensor& masked) {
        masked = {take_list<Int>(cursor), take_list<std::uint8_t>(cursor),
                  static_cast<IndexLayout>(take(cursor))};
      },
      [](OneOf<item::NewAxis, item::Ellipsis> auto&) {},
  };
  static const std::vector<std::variant<Kinds...>> blanks{Kinds{}...};
  for (Int left = take(cursor); left > 0; --left)
    std::visit(take_one, all.emplace_back(blanks.at(take(cursor))));
}

void put_values(Words& words, const Values& values, const Encoding& encoding, Language reader,
                bool is_huge) {
  const auto* made = std::get_if<Recipe>(&values);
  if (made && reader != Language::python) {
    words.insert(words.end(),
                 {recipe, static_cast<Int>(made->pattern), made->count, made->seed, made->without});
    return;
  }
  const auto turn = is_huge ? cycle_of(values) : std::nullopt;
  words.push_back(turn ? cycle : cells);
  if (turn) words.push_back(made->count);
  put_list<std::uint8_t>(words, encoding.elements(turn ? *turn : expand(values)));
}

Values take_values(Cursor& cursor, Int tag) {
  if (tag != recipe) return take_list<F32>(cursor, sizeof(F32));
  return Recipe{static_cast<Recipe::Pattern>(take(cursor)), take(cursor),
                static_cast<std::uint32_t>(take(cursor)), static_cast<Specials>(take(cursor))};
}

void put_arguments(Words& words, const Op& op, const Encoding& encoding, Language reader,
                   bool is_huge) {
  const std::size_t count_at = words.size();
  words.push_back(0);
  const auto tagged = [&](Tag tag, Int word) { words.insert(words.end(), {tag, word}); };
  for_each_field(op, [&](const Field&, const auto& argument) {
    ++words[count_at];
    Overloaded{
        [&](Int integer) { tagged(number, integer); },
        [&](std::uint32_t index) { tagged(number, index); },
        [&](F32 value) {
          words.push_back(element);
          put_bits(words, encoding.element(value));
        },
        [&](Slot slot) { tagged(tensor, static_cast<Int>(slot)); },
        [&](const std::optional<Int>& bound) { tagged(bound ? number : none, bound.value_or(0)); },
        [&](const AxisPair& axes) { words.insert(words.end(), {pair, axes[0], axes[1]}); },
        [&](const Ints& integers) {
          words.push_back(list);
          put_list<Int>(words, integers);
        },
        [&](const Values& values) { put_values(words, values, encoding, reader, is_huge); },
        [&](Piece kept) { tagged(piece, static_cast<Int>(kept)); },
        [&](const Slots& slots) {
          words.push_back(tensors);
          put_list<Slot>(words, slots);
        },
        [&](const Mask& entries) {
          words.push_back(mask);
          put_list<std::uint8_t>(words, entries);
        },
        [&](PadMode mode) {
          words.push_back(text);
          put_list<char>(words, name_of(mode));
        },
        [&](const Subscript& subscript) {
          words.push_back(items);
          put_items(words, subscript);
        },
        [&](const PickItems& picked) {
          words.push_back(pick_items);
          put_items(words, picked);
        },
        [&](bool holds) { tagged(flag, holds ? 1 : 0); },
    }(argument);
  });
}

void take_arguments(Cursor& cursor, Op& op) {
  take(cursor);
  for_each_field(op, [&](const Field&, auto& argument) {
    const Int tag = take(cursor);
    Overloaded{
        [&](Int& integer) { integer = take(cursor); },
        [&](std::uint32_t& index) { index = static_cast<std::uint32_t>(take(cursor)); },
        [&](F32& value) {
          value = F32::from_bits(static_cast<std::uint32_t>(take_bits(cursor).low));
        },
        [&](Slot& slot) { slot = static_cast<Slot>(take(cursor)); },
        [&](std::optional<Int>& bound) {
          if (const Int word = take(cursor); tag == number) bound = word;
        },
        [&](AxisPair& axes) { axes = {take(cursor), take(cursor)}; },
        [&](Ints& integers) { integers = take_list<Int>(cursor); },
        [&](Values& values) { values = take_values(cursor, tag); },
        [&](Piece& kept) { kept = static_cast<Piece>(take(cursor)); },
        [&](Slots& slots) { slots = take_list<Slot>(cursor); },
        [&](Mask& entries) { entries = take_list<std::uint8_t>(cursor); },
        [&](PadMode& mode) { mode = pad_mode_named(take_text(cursor)).value(); },
        [&](OneOf<Subscript, PickItems> auto& all) { take_items(cursor, all); },
        [&](bool& holds) { holds = take(cursor) != 0; },
    }(argument);
  });
}

void transfer(auto call, int fd, std::size_t offset, auto bytes) {
  while (!bytes.empty()) {
    const ssize_t count = call(fd, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count <= 0) throw std::system_error(errno, std::generic_category(), "the file of cases");
    offset += count;
    bytes = bytes.subspan(count);
  }
}

}  // namespace

void put(Words& words, const Profile& profile) {
  put_list<char>(words, profile_to_json(profile).dump());
}

Profile take_profile(Cursor& cursor) { return profile_from_json(parsed(take_text(cursor))); }

void put(Words& words, const Trial& trial, Language reader, Int allowance) {
  const Encoding as_cells;
  const Encoding& encoding = reader == Language::python ? trial.program.setup.encoding : as_cells;
  put_setup(words, trial.program.setup);
  const bool is_called_twice = trial.program.setup.calls > 1;
  const Trial first = is_called_twice ? first_call_of(trial) : Trial{};
  words.push_back(std::ssize(trial.forecasts));
  for (std::size_t k = 0; k < trial.forecasts.size(); ++k) {
    const Step& step = trial.program.steps[k];
    const auto refusal = trial.forecasts[k].refusal;
    words.insert(
        words.end(),
        {static_cast<Int>(step.op.index()), static_cast<Int>(step.in), static_cast<Int>(step.out),
         step.op.into ? static_cast<Int>(*step.op.into) : absent, reads_cells(step) ? 1 : 0,
         step.constant ? 1 : 0, refusal ? static_cast<Int>(*refusal) : 0,
         trial.forecasts[k].oversized ? allowance : 0});
    put_list<Int>(words, trial.forecasts[k].dims);
    put_arguments(words, step.op, encoding, reader, trial.program.setup.is_huge);
    if (trial.program.setup.is_huge) put_list<Int>(words, trial.forecasts[k].samples);
    if (!is_called_twice) continue;
    put_list<Int>(words, first.forecasts[k].dims);
    const Values earlier = is_input(step) && !refusal
                               ? std::get<op::FromValues>(first.program.steps[k].op).values
                               : Values();
    put_list<std::uint8_t>(words, encoding.elements(expand(earlier)));
  }
}

Trial take_trial(Cursor& cursor) {
  Trial trial;
  trial.program.setup = take_setup(cursor);
  trial.forecasts.resize(take(cursor));
  trial.program.steps.reserve(trial.forecasts.size());
  for (Forecast& forecast : trial.forecasts) {
    Step& step = trial.program.steps.emplace_back(Step{blank_ops().at(take(cursor))});
    step.in = static_cast<Slot>(take(cursor));
    step.out = static_cast<Slot>(take(cursor));
    if (const Int into = take(cursor); into != absent) step.op.into = static_cast<Slot>(into);
    if (take(cursor) != 0) step.expect = Expect{.values = Values()};
    step.constant = take(cursor) != 0;
    if (const Int code = take(cursor); code != 0) forecast.refusal = static_cast<Error>(code);
    forecast.allowance = take(cursor);
    forecast.dims = take_list<Int>(cursor);
    take_arguments(cursor, step.op);
    if (trial.program.setup.is_huge) forecast.samples = take_list<Int>(cursor);
    if (trial.program.setup.calls < 2) continue;
    take_list<Int>(cursor);  // Only Python compiles.
    take_list<std::uint8_t>(cursor);
  }
  return trial;
}

void put(Words& words, const Trace& trace) {
  words.push_back(std::ssize(trace));
  for (const Observation& seen : trace) {
    words.insert(words.end(), {static_cast<Int>(seen.outcome), seen.code, seen.numel ? 1 : 0,
                               seen.numel.value_or(0), seen.value ? 1 : 0});
    if (seen.value) put_bits(words, *seen.value);
    put_optional(words, seen.dims);
    put_optional(words, seen.cells);
    put_list<char>(words, seen.message);
    put_list<char>(words, seen.dtype);
  }
}

Trace take_trace(Cursor& cursor) {
  Trace trace;
  const Int count = take(cursor);
  trace.reserve(std::min<std::size_t>(count, cursor.size()));
  while (std::ssize(trace) < count) {
    Observation& seen = trace.emplace_back();
    seen.outcome = static_cast<Outcome>(take(cursor));
    seen.code = static_cast<int>(take(cursor));
    const bool has_numel = take(cursor) != 0;
    if (const Int numel = take(cursor); has_numel) seen.numel = numel;
    if (take(cursor) != 0) seen.value = take_bits(cursor);
    seen.dims = take_optional<Int>(cursor);
    seen.cells = take_optional<std::uint8_t>(cursor);
    seen.message = take_text(cursor);
    seen.dtype = take_text(cursor);
  }
  return trace;
}

std::shared_ptr<Header> map_header(int fd) {
  void* page = mmap(nullptr, batch_offset, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  checked(page == MAP_FAILED ? -1 : 0, "mmap");
  return {static_cast<Header*>(page), [](void* mapped) { munmap(mapped, batch_offset); }};
}

void put_lines(Words& words, std::string_view lines) {
  words.assign(lines.size() / word_size + 1, 0);
  std::ranges::copy(lines, reinterpret_cast<char*>(words.data()));
}

std::string_view text_of(const Words& words) {
  const std::string_view padded(reinterpret_cast<const char*>(words.data()),
                                words.size() * word_size);
  return padded.substr(0, padded.rfind('\n') + 1);
}

void write_at(int fd, std::size_t offset, std::span<const std::byte> bytes) {
  transfer(pwrite, fd, offset, bytes);
}

void read_at(int fd, std::size_t offset, std::size_t bytes, Words& words) {
  words.resize((bytes + word_size - 1) / word_size);
  if (!words.empty()) words.back() = 0;
  transfer(pread, fd, offset, std::as_writable_bytes(std::span(words)).first(bytes));
}

}  // namespace tensorlaws::detail::wire
