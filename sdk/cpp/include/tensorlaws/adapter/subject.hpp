#pragma once

#include <cstring>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <valarray>
#include <vector>

#include <tensorlaws/adapter.hpp>
#include <tensorlaws/adapter/cycling_buffer.hpp>
#include <tensorlaws/adapter/members.hpp>
#include <tensorlaws/core/subject.hpp>

// Turns an adapter into a subject.
namespace tensorlaws::detail {

/// Thrown by our own adapters, on seeing their library break a rule that no cell shows.
struct Misbehaved {
  std::string what;
};

/// For a `split` that gave `pieces` tensors, and was not refused.
Misbehaved wrong_piece_count(std::size_t pieces, std::size_t sizes);

/// What the exception being handled means.
Observation observation_of_exception();

/// While it lives, this process can map only `bytes` more. With 0 it does nothing.
class AllocationCap {
 public:
  explicit AllocationCap(Int bytes);
  AllocationCap(const AllocationCap&) = delete;
  AllocationCap& operator=(const AllocationCap&) = delete;
  ~AllocationCap();

 private:
  std::optional<std::uint64_t> limit_before_;
};

/// Calls `use` for each coordinate of `dims`, in row-major order.
void for_each_read(const Ints& dims, const std::function<void(const op::Read&)>& use);

/// The same for those at the row-major `indices`.
void for_each_read(const Ints& dims, const Ints& indices,
                   const std::function<void(const op::Read&)>& use);

/// The tensors of one program, in the hands of one adapter.
template <class A>
class Session {
 public:
  using Value = ElementOf<A>;

  Session(A& adapter, const Program& program)
      : adapter_(adapter),
        encoding_(program.setup.encoding),
        is_huge_(program.setup.is_huge),
        slots_(slot_count(program) + 1) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// A view may point into its parent, so the last made goes first.
  ~Session() {
    while (!made_.empty()) made_.pop_back();
  }

  Observation perform(const Step& step, const Forecast& forecast) {
    Observation seen;
    Operands<A> in{slots_[index_of(step.in)]};
    for_each_other_input(step.op, [&](Slot slot) { in.others.push_back(slots_[index_of(slot)]); });
    if (step.op.into) in.destination = slots_[index_of(*step.op.into)];
    for_each_field_of_type<F32>(step.op, [&](const Field&, F32 cell) {
      const Bits bits = encoding_.element(cell);
      std::memcpy(static_cast<void*>(&in.value), &bits, sizeof(Value));
    });
    std::visit([&](const auto& op) { this->call(op, in, seen); }, step.op);
    if (gives_value(step.op)) return seen;
    if (makes_tensor(step.op))
      in.tensor = slots_[index_of(step.out)] = in.destination ? in.destination : &made_.back();

    // A lazy library may refuse a request only now, when it works out the shape.
    auto&& dims = Member<DimsOf>::call(adapter_, in);
    seen.dims.emplace(std::ranges::begin(dims), std::ranges::end(dims));
    if (!can_go_on(seen, forecast)) return seen;
    if constexpr (Member<DtypeOf>::usable<A>())
      seen.dtype = std::string_view(Member<DtypeOf>::call(adapter_, in));
    if constexpr (Member<NumelOf>::usable<A>()) {
      seen.numel = static_cast<Int>(Member<NumelOf>::call(adapter_, in));
    }
    if (reads_cells(step)) seen.cells = is_huge_ ? samples(in, forecast) : cells(in, forecast.dims);
    return seen;
  }

 private:
  template <class One>
  void call(const One& op, Operands<A>& in, Observation& seen) {
    if constexpr (takes_a_destination<One, A>()) {
      if (in.destination) return Member<Into<One>>::call(adapter_, in, {op});
    }
    if constexpr (!std::is_same_v<One, op::Inspect> && Member<One>::template usable<A>()) {
      // A library may wrap the caller's buffer, so it lasts as long as the tensors.
      if constexpr (std::is_same_v<One, op::FromValues>) in.values = kept_values(op.values);

      if constexpr (One::role == Role::change) {
        Member<One>::call(adapter_, in, op);
      } else if constexpr (One::role == Role::look) {
        seen.value = bits_of(Member<One>::call(adapter_, in, op));
      } else if constexpr (std::is_same_v<One, op::Split>) {
        auto pieces = Member<One>::call(adapter_, in, op);
        const auto count = static_cast<std::size_t>(std::ranges::distance(pieces));
        if (count != op.sizes.size() || count == 0) throw wrong_piece_count(count, op.sizes.size());
        made_.push_back(
            std::move(std::ranges::begin(pieces)[static_cast<std::ptrdiff_t>(op.piece)]));
      } else {
        made_.push_back(Member<One>::call(adapter_, in, op));
      }
      if (!cycles_.empty() && in.values.data() == cycles_.back().data()) cycles_.back().unload();
    }
  }

  std::span<const Value> kept_values(const Values& values) {
    if (const auto turn = is_huge_ ? cycle_of(values) : std::nullopt) {
      const auto count = static_cast<std::size_t>(count_of(values));
      const void* first =
          cycles_.emplace_back(encoding_.elements(*turn), count * sizeof(Value)).data();
      return {static_cast<const Value*>(first), count};
    }
    const Elements bytes = encoding_.elements(expand(values));
    std::valarray<Value>& kept = inputs_.emplace_back(bytes.size() / sizeof(Value));
    if (bytes.empty()) return {};
    std::memcpy(static_cast<void*>(&kept[0]), bytes.data(), bytes.size());
    return {&kept[0], kept.size()};
  }

  template <class Cell>
  static std::optional<Bits> bits_of(const Cell& cell) {
    if constexpr (gives::cell<Cell, A>) {
      Bits bits;
      std::memcpy(static_cast<void*>(&bits), &cell, sizeof cell);
      return bits;
    } else {
      return cell.has_value() ? bits_of(*cell) : std::nullopt;
    }
  }

  Elements cells(const Operands<A>& in, [[maybe_unused]] const Ints& dims) {
    Elements bytes;
    const auto add = [&](const auto* first, std::size_t count) {
      const auto* start = reinterpret_cast<const std::uint8_t*>(first);
      bytes.insert(bytes.end(), start, start + count * sizeof(Value));
    };
    if constexpr (!Member<ValuesOf>::usable<A>()) {
      for_each_read(dims, [&](const op::Read& op) {
        const auto cell = Member<op::Read>::call(adapter_, in, op);
        add(&cell, 1);
      });
    } else if constexpr (auto&& all = Member<ValuesOf>::call(adapter_, in);
                         std::ranges::contiguous_range<decltype(all)>) {
      add(std::ranges::data(all), static_cast<std::size_t>(std::ranges::distance(all)));
    } else {
      for (const std::ranges::range_value_t<decltype(all)> cell : all) add(&cell, 1);
    }
    return bytes;
  }

  /// By `read` if there is one, which copies no more than that.
  Elements samples(const Operands<A>& in, const Forecast& forecast) {
    Elements bytes;
    const auto add = [&](const auto& cell) {
      const auto* start = reinterpret_cast<const std::uint8_t*>(&cell);
      bytes.insert(bytes.end(), start, start + sizeof(Value));
    };
    if constexpr (Member<op::Read>::usable<A>()) {
      for_each_read(forecast.dims, forecast.samples,
                    [&](const op::Read& op) { add(Member<op::Read>::call(adapter_, in, op)); });
    } else {
      auto&& all = Member<ValuesOf>::call(adapter_, in);
      auto next = std::ranges::begin(all);
      for (Int place = 0; const Int index : forecast.samples) {
        std::ranges::advance(next, index - std::exchange(place, index), std::ranges::end(all));
        if (next == std::ranges::end(all)) break;
        add(static_cast<std::ranges::range_value_t<decltype(all)>>(*next));
      }
    }
    return bytes;
  }

  A& adapter_;
  const Encoding& encoding_;
  bool is_huge_;
  std::deque<CyclingBuffer> cycles_;
  /// Not vectors, which would pack `bool`.
  std::deque<std::valarray<Value>> inputs_;
  std::deque<typename A::Tensor> made_;
  std::vector<typename A::Tensor*> slots_;
};

/// Runs a program on `adapter`, up to the first step that departs from its forecast.
template <class A>
Trace run_on(A& adapter, const Program& program, const Forecasts& forecasts, Progress& progress) {
  Session<A> session(adapter, program);
  Trace trace;
  trace.reserve(forecasts.size());
  for (std::size_t k = 0; k < forecasts.size(); ++k) {
    progress.step.store(static_cast<std::uint32_t>(k), std::memory_order_relaxed);
    try {
      const AllocationCap cap(forecasts[k].allowance);
      trace.push_back(session.perform(program.steps[k], forecasts[k]));
    } catch (...) {
      trace.push_back(observation_of_exception());
    }
    if (!can_go_on(trace.back(), forecasts[k])) break;
  }
  return trace;
}

template <class A>
OpSet operations_of() {
  return []<class... Ops>(std::variant<Ops...>*) {
    return ((Member<Ops>::template usable<A>() ? ops<Ops>() : OpSet()) | ...);
  }(static_cast<Op*>(nullptr));
}

template <class A>
OpSet destinations_of() {
  return []<class... Ops>(std::variant<Ops...>*) {
    return ((takes_a_destination<Ops, A>() ? ops<Ops>() : OpSet()) | ...);
  }(static_cast<Op*>(nullptr));
}

/// Notes on the functions that are `hidden`, as private ones are, and on those that are `unseen`:
/// absent, or else declared in a way that cannot be told from that.
std::vector<std::string> notes_on(const OpSet& hidden, const OpSet& unseen);

template <class A>
Declaration declaration_of() {
  const OpSet named = []<class... Ops>(std::variant<Ops...>*) {
    return ((Member<Ops>::template named<A> ? ops<Ops>() : OpSet()) | ...);
  }(static_cast<Op*>(nullptr));
  return {.profile = profile_of<A>(),
          .operations = operations_of<A>(),
          .notes = notes_on(named & ~operations_of<A>(),
                            std::is_final_v<A> ? ~named & ~operations_of<A>() : OpSet()),
          .setups = setups_of(dtype_of<ElementOf<A>>().value(), options_of<A>()),
          .destinations = destinations_of<A>()};
}

/// A subject that makes a new adapter for each program.
template <class A>
class AdapterSubject final : public Subject {
 public:
  using Make = std::function<std::unique_ptr<A>()>;

  explicit AdapterSubject(Make make) : make_(std::move(make)) {}

  Trace run(const Program& program, const Forecasts& forecasts, const Profile& /*profile*/,
            Progress& progress) override {
    progress.step = 0;
    std::unique_ptr<A> adapter;
    try {
      adapter = make_();
      if constexpr (Member<Choices>::usable<A>())
        Member<Choices>::call(*adapter, {}, choices_of(program.setup));
    } catch (const Unsupported&) {
      return {observation_of_exception()};
    }
    return run_on(*adapter, program, forecasts, progress);
  }

  Declaration declaration() const override { return declaration_of<A>(); }

 private:
  Make make_;
};

/// The subject for a user's adapter, or one short compile error for each thing wrong with it.
template <class A>
std::shared_ptr<Subject> subject_of() {
  constexpr bool has_tensor = requires { requires std::move_constructible<typename A::Tensor>; };
  static_assert(has_tensor,
                "tensorlaws: the adapter needs `using Tensor = ...;`, for a movable type");
  static_assert(std::is_default_constructible_v<A>,
                "tensorlaws: the adapter needs a default constructor");
  constexpr bool element_is_known = dtype_of<ElementOf<A>>().has_value();
  static_assert(
      element_is_known,
      "tensorlaws: the adapter's Element must be bool, int8_t, uint8_t, int16_t, int32_t, "
      "int64_t, tensorlaws::F16, tensorlaws::BF16, float, double or a std::complex");
  if constexpr (has_tensor && std::is_default_constructible_v<A> && element_is_known) {
    constexpr bool makes = Member<op::FromValues>::usable<A>();
    constexpr bool measures = Member<DimsOf>::usable<A>();
    constexpr bool reads = Member<op::Read>::usable<A>() || Member<ValuesOf>::usable<A>();
    // A public function with a wrong signature has had its own error.
    static_assert(makes || Member<op::FromValues>::is_public<A>(),
                  "tensorlaws: the adapter needs: Tensor from_values(std::span<const std::int64_t> "
                  "dims, std::span<const float> values)");
    static_assert(measures || Member<DimsOf>::is_public<A>(),
                  "tensorlaws: the adapter needs: std::vector<std::int64_t> dims(const Tensor&)");
    static_assert(reads || Member<op::Read>::is_public<A>() || Member<ValuesOf>::is_public<A>(),
                  "tensorlaws: the adapter needs: float read(const Tensor&, std::span<const "
                  "std::int64_t> coordinate); or: std::vector<float> values(const Tensor&)");
    if constexpr (makes && measures && reads) {
      return std::make_shared<AdapterSubject<A>>([] { return std::make_unique<A>(); });
    }
  }
  return nullptr;
}

}  // namespace tensorlaws::detail
