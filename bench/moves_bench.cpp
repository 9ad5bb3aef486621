// Times the operations that pick, put, join, pad and repeat, beside memcpy and their peers.
// Usage: moves_bench [Google Benchmark's flags] [NumPy|PyTorch INTERPRETER]...

#include <algorithm>
#include <cstring>
#include <deque>
#include <stdexcept>
#include <tuple>

#include <tensorlaws/impl.hpp>
#include <tensorlaws/reference/moves.hpp>
#include <tensorlaws/reference/steps.hpp>

#include "eigen_peer.hpp"
#include "move_workloads.hpp"
#include "python_peer.hpp"
#include "turns.hpp"

namespace tensorlaws::bench {
namespace {

namespace op = detail::op;
using detail::OneOf;

constexpr Int most_cells = 1 << 23;

/// The inputs of `move`, which lie one after another in `cells`.
template <class Tensor>
std::vector<Tensor> inputs_of(const Move& move, std::span<const F32> cells, auto from_values) {
  std::vector<Tensor> inputs;
  for (const Ints& dims : move.shapes()) {
    const auto part = cells.first(static_cast<std::size_t>(cell_count(dims)));
    inputs.push_back(from_values(dims, std::vector(part.begin(), part.end())));
    cells = cells.subspan(part.size());
  }
  return inputs;
}

std::vector<F32> expected_of(const Move& move, std::span<const F32> in) {
  const auto inputs =
      inputs_of<reference::Tensor>(move, in, [](const Ints& dims, const auto& cells) {
        return reference::from_values(dims, cells, wide_limits).value();
      });
  if (const auto* put = std::get_if<op::Put>(&move.op))
    return reference::put(inputs[0], put->items, inputs[1]).value().cells;
  std::vector<const reference::Tensor*> pointers;
  for (const reference::Tensor& input : inputs) pointers.push_back(&input);
  return detail::tensor_after(move.op, pointers, wide_limits).value().cells;
}

Result<impl::Shape> ours(const detail::Op& request, const std::vector<impl::View>& in,
                         std::span<F32> out) {
  return std::visit(
      detail::Overloaded{
          [&](const op::IndexSelect& o) {
            return impl::index_select(in[0], o.axis, o.indices, out);
          },
          [&](const op::Gather& o) { return impl::gather(in[0], o.axis, o.dims, o.indices, out); },
          [&](const op::Scatter& o) { return impl::scatter(in[0], o.axis, o.indices, in[1], out); },
          [&](const op::Concat& o) { return impl::concat(in, o.axis, out); },
          [&](const op::Stack& o) { return impl::stack(in, o.axis, out); },
          [&](const op::Pad& o) {
            return impl::pad(in[0], o.before, o.after, o.mode, o.value, out);
          },
          [&](const op::Repeat& o) { return impl::repeat(in[0], o.axis, o.counts, out); },
          [&](const op::Tile& o) { return impl::tile(in[0], o.counts, out); },
          [&](const op::Roll& o) { return impl::roll(in[0], o.axis, o.shift, out); },
          [&](const op::Where& o) { return impl::where(in[0], o.mask, in[1], out); },
          [&](const op::Pick& o) { return impl::pick(in[0], o.items, out); },
          [&](const op::Triangle& o) { return impl::triangle(in[0], o.upper, o.diagonal, out); },
          [](const auto&) -> Result<impl::Shape> {
            throw std::logic_error("no workload has this operation");
          },
      },
      request);
}

/// Times a `put` on a tensor of our own, and leaves that in `out`, where it is checked.
double seconds_of_put(const op::Put& put, std::vector<impl::View> in, Int repeats,
                      std::span<F32> out) {
  const double seconds =
      seconds_of(repeats, [&] { std::ignore = impl::put(in[0], put.items, in[1]); });
  std::ignore = impl::copy_to(in[0], out);
  return seconds;
}

/// The workloads have no items but indices and masks.
nlohmann::json as_json(const PickItems& items) {
  nlohmann::json all;
  for (const PickItem& one : items) {
    if (const auto* mask = std::get_if<item::MaskTensor>(&one)) {
      all.push_back({{"dims", mask->dims}, {"entries", mask->mask}, {"type", "bool"}});
    } else {
      const auto& index = std::get<item::IndexTensor>(one);
      all.push_back({{"dims", index.dims}, {"entries", index.indices}, {"type", "int64"}});
    }
  }
  return all;
}

/// Has `peer` make its inputs and indices, before any clock starts. Says whether it allocates.
bool prepare(PythonPeer& peer, const Move& move, const SharedBuffers& buffers, Int cells) {
  nlohmann::json arguments;
  detail::for_each_field(move.op,
                         [&]<class Argument>(const detail::Field& field, const Argument& argument) {
                           if constexpr (OneOf<Argument, bool, Int, Ints, Mask>)
                             arguments[field.name] = argument;
                           if constexpr (OneOf<Argument, PadMode>)
                             arguments[field.name] = detail::name_of(argument);
                           if constexpr (OneOf<Argument, PickItems>)
                             arguments[field.name] = as_json(argument);
                         });
  return peer.ask({{"prepare", move.name},
                   {"op", detail::name_of(move.op)},
                   {"arguments", arguments},
                   {"shapes", move.shapes()},
                   {"in", buffers.place_of(buffers.in().data())},
                   {"out", buffers.place_of(buffers.out().data())},
                   {"cells", cells}});
}

struct Peer {
  Peer(const std::string& library, const std::string& interpreter, const SharedBuffers& buffers)
      : name(library), process(library, interpreter, buffers) {}
  std::string name;
  PythonPeer process;
};

/// Throws if an output differs from the oracle's.
std::vector<Turn> checked_turns(const Move& move, const SharedBuffers& buffers,
                                std::deque<Peer>& peers) {
  const std::vector<F32> expected = expected_of(move, buffers.in());
  const F32* in = buffers.in().data();
  const std::span<F32> out = buffers.out().first(expected.size());
  const std::string prefix = "moves/" + move.name + "/";
  const auto views =
      inputs_of<impl::View>(move, buffers.in(), [](const Ints& dims, const auto& values) {
        return impl::from_values(dims, values, wide_limits)->view();
      });
  // A `put` is measured against the cells that it writes.
  const auto* put = std::get_if<op::Put>(&move.op);
  const Int cells = put ? impl::pick(views[0], put->items)->shape().numel() : std::ssize(out);
  const auto native = [&](const char* name, const auto& call) {
    return Turn{prefix + name, cells, [call](Int repeats) { return seconds_of(repeats, call); }};
  };

  std::vector<Turn> turns{
      native("ours", [&move, views, out] { ours(move.op, views, out).value(); })};
  if (put)
    turns[0].seconds = [=](Int repeats) { return seconds_of_put(*put, views, repeats, out); };
  if (eigen_move(move, in, out.data()))
    turns.push_back(native("Eigen", [&move, in, out] { eigen_move(move, in, out.data()); }));
  for (Peer& peer : peers) {
    const auto seconds = [&](Int repeats) -> double {
      return peer.process.ask(
          {{"move", move.name}, {"repeats", repeats}, {"warm_up_seconds", warm_up_seconds}});
    };
    turns.push_back({prefix + peer.name, cells, seconds,
                     prepare(peer.process, move, buffers, std::ssize(out))});
  }
  for (const Turn& turn : turns) {
    std::ranges::fill(out, F32::from_bits(0xffff'ffff));
    if (put) std::copy_n(in, out.size(), out.data());
    turn.seconds(0);
    if (!std::ranges::equal(out, expected)) throw std::runtime_error(turn.name + " is wrong");
  }
  turns.push_back(native("memcpy", [=] { std::memcpy(out.data(), in, cells * sizeof(F32)); }));
  return turns;
}

void run(const std::vector<std::string>& arguments) {
  const SharedBuffers buffers(most_cells);
  std::ranges::generate(buffers.in(),
                        [bits = 0x3f80'0000U]() mutable { return F32::from_bits(bits++); });
  benchmark::AddCustomContext("Eigen", eigen_version());
  std::deque<Peer> peers;
  for (std::size_t k = 0; k < arguments.size(); k += 2)
    benchmark::AddCustomContext(
        arguments[k],
        peers.emplace_back(arguments[k], arguments[k + 1], buffers).process.version());

  const std::vector<Move> moves = all_moves();
  Contest contest;
  for (const Move& move : moves) contest.push_back(checked_turns(move, buffers, peers));
  run_turns(contest);
}

}  // namespace
}  // namespace tensorlaws::bench

int main(int argc, char** argv) {
  return tensorlaws::bench::bench_main(argc, argv, tensorlaws::bench::run);
}
