// Times the operations that pick, join, pad and repeat, beside memcpy and their peers.
// Usage: moves_bench [Google Benchmark's flags] [NumPy|PyTorch INTERPRETER]...

#include <algorithm>
#include <cstring>
#include <deque>
#include <stdexcept>

#include <tensorlaws/impl.hpp>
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
  const auto count = static_cast<std::size_t>(cell_count(move.dims));
  std::vector<Tensor> inputs;
  for (std::size_t k = 0; k < move.inputs; ++k) {
    const auto part = cells.subspan(k * count, count);
    inputs.push_back(from_values(std::vector(part.begin(), part.end())));
  }
  return inputs;
}

std::vector<F32> expected_of(const Move& move, std::span<const F32> in) {
  const auto inputs = inputs_of<reference::Tensor>(move, in, [&](const auto& cells) {
    return reference::from_values(move.dims, cells, wide_limits).value();
  });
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
          [](const auto&) -> Result<impl::Shape> {
            throw std::logic_error("no workload has this operation");
          },
      },
      request);
}

/// Has `peer` make its inputs and indices, before any clock starts. Says whether it allocates.
bool prepare(PythonPeer& peer, const Move& move, const SharedBuffers& buffers, Int cells) {
  nlohmann::json arguments;
  detail::for_each_field(move.op,
                         [&]<class Argument>(const detail::Field& field, const Argument& argument) {
                           if constexpr (OneOf<Argument, Int, Ints, Mask>)
                             arguments[field.name] = argument;
                           if constexpr (OneOf<Argument, PadMode>)
                             arguments[field.name] = detail::name_of(argument);
                         });
  return peer.ask({{"prepare", move.name},
                   {"op", detail::name_of(move.op)},
                   {"arguments", arguments},
                   {"dims", move.dims},
                   {"inputs", move.inputs},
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
  const Int cells = std::ssize(expected);
  const auto native = [&](const char* name, const auto& call) {
    return Turn{prefix + name, cells, [call](Int repeats) { return seconds_of(repeats, call); }};
  };
  const auto views = inputs_of<impl::View>(move, buffers.in(), [&](const auto& values) {
    return impl::from_values(move.dims, values, wide_limits)->view();
  });

  std::vector<Turn> turns{
      native("ours", [&move, views, out] { ours(move.op, views, out).value(); })};
  if (eigen_move(move, in, out.data()))
    turns.push_back(native("Eigen", [&move, in, out] { eigen_move(move, in, out.data()); }));
  for (Peer& peer : peers) {
    const auto seconds = [&](Int repeats) -> double {
      return peer.process.ask(
          {{"move", move.name}, {"repeats", repeats}, {"warm_up_seconds", warm_up_seconds}});
    };
    turns.push_back(
        {prefix + peer.name, cells, seconds, prepare(peer.process, move, buffers, cells)});
  }
  for (const Turn& turn : turns) {
    std::ranges::fill(out, F32::from_bits(0xffff'ffff));
    turn.seconds(0);
    if (!std::ranges::equal(out, expected)) throw std::runtime_error(turn.name + " is wrong");
  }
  turns.push_back(native("memcpy", [in, out] { std::memcpy(out.data(), in, out.size_bytes()); }));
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
