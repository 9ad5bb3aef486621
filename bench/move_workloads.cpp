#include "move_workloads.hpp"

#include "generators/draw/draw.hpp"

namespace tensorlaws::bench {

using namespace detail;

std::vector<Move> all_moves() {
  Dice dice(0);
  const auto random = [&](Int count, Int extent) {
    Ints entries(count);
    for (Int& entry : entries) entry = dice.between(0, extent - 1);
    return entries;
  };
  Ints shuffled_rows;
  for (Ints row = identity(1024); shuffled_rows.size() < std::size_t{1024} * 1024;) {
    dice.shuffle(row);
    shuffled_rows.insert(shuffled_rows.end(), row.begin(), row.end());
  }
  const Ints coins = random(Int{1024} * 1024, 2);
  // A slot of a paged cache is a page of 256, and a place of 16 in it.
  const auto pairs = [](const Ints& slots) {
    item::IndexTensor pages{{std::ssize(slots)}, {}}, places = pages;
    for (const Int slot : slots) {
      pages.indices.push_back(slot / 16);
      places.indices.push_back(slot % 16);
    }
    return PickItems{pages, places};
  };
  const Ints any_slots = random(2048, 4096);
  Ints distinct_slots = identity(4096);
  dice.shuffle(distinct_slots);
  distinct_slots.resize(2048);
  const Ints tokens = random(Int{8} * 512, 2);
  const item::MaskTensor masked_tokens{{8, 512}, {tokens.begin(), tokens.end()}};
  return {
      {"index_select: an embedding lookup", op::IndexSelect{0, random(4096, 32000)}, {32000, 256}},
      {"index_select: picking features", op::IndexSelect{1, random(512, 1024)}, {2048, 1024}},
      {"gather: sorting by an index", op::Gather{1, {1024, 1024}, shuffled_rows}, {1024, 1024}},
      {"scatter: sorting by an index", op::Scatter{1, shuffled_rows}, {1024, 1024}, 2},
      {"concat: a dense block", op::Concat{Slots(3), 1}, {8, 64, 32, 32}, 4},
      {"concat: joining channels", op::Concat{Slots(1), 2}, {512, 512, 2}, 2},
      {"stack: planes to RGB", op::Stack{Slots(2), 2}, {512, 512}, 3},
      {"pad: before a convolution", op::Pad{{0, 0, 1, 1}, {0, 0, 1, 1}}, {8, 32, 64, 64}},
      {"pad: an image's border",
       op::Pad{{16, 16, 0}, {16, 16, 0}, PadMode::reflect},
       {512, 512, 3}},
      {"repeat: grouped attention", op::Repeat{1, {4}}, {4, 8, 256, 64}},
      {"repeat: upsampling", op::Repeat{1, {2}}, {512, 1024}},
      {"tile: a pattern", op::Tile{{4, 256}}, {256, 3}},
      {"roll: shifted windows", op::Roll{2, 3}, {8, 56, 56, 96}},
      {"where: masking", op::Where{{coins.begin(), coins.end()}}, {1024, 1024}, 2},
      {"pick: reading a paged cache", op::Pick{pairs(any_slots)}, {256, 16, 8, 64}},
      {"put: writing a paged cache",
       op::Put{pairs(distinct_slots)},
       {256, 16, 8, 64},
       1,
       Ints{2048, 8, 64}},
      {"put: masking tokens", op::Put{{masked_tokens}}, {8, 512, 256}, 1, Ints{}},
      {"triangle: a causal mask", op::Triangle{}, {16, 256, 256}},
  };
}

}  // namespace tensorlaws::bench
