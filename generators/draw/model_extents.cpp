#include "generators/draw/model_extents.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include <tensorlaws/reference/steps.hpp>

namespace tensorlaws::detail {
namespace {

/// So many cells hold one real axis of most kinds, or a square of them.
constexpr Int one_real_axis = 10'000;

/// The axes that a kernel only loops over. It picks its path by the others.
constexpr std::string_view looped_axes = "bhgp";

/// A count of tokens: any, the patches of an image, or at and beside the size of a block.
Int sequence_length(Dice& dice) {
  if (dice.one_in(8)) return dice.pick({49, 49, 196, 576}) + dice.pick({0, 0, 1});
  if (dice.one_in(2)) return dice.log_between(5, 600);
  return dice.pick({16, 32, 64, 64, 128, 128, 256, 512}) + dice.pick({-1, 0, 0, 1, 1, 3});
}

Int real_extent(Dice& dice, char letter) {
  switch (letter) {
    case 'b':  // a batch
      return dice.pick({1, 1, 1, 1, 2, 2, 3, 4, 8});
    case 's':  // a sequence
      return sequence_length(dice);
    case 'n':  // new tokens
      return dice.one_in(3) ? dice.log_between(2, 32) : 1;
    case 'h':  // attention heads
      return dice.pick({2, 4, 8, 8, 8, 12, 16, 32});
    case 'd':  // a head's size
      return dice.pick({32, 64, 64, 64, 80, 96, 128, 128, 128, 256});
    case 'g':  // query heads that share a key head, or experts for a token
      return dice.pick({2, 3, 4, 4, 6, 7, 8});
    case 'k':  // the tokens in a page of a cache
      return dice.pick({8, 16, 16, 16, 32});
    case 'p':  // pages, or experts
      return dice.pick({4, 8, 16, 32, 64});
    case 'm':  // a model's width
      return dice.pick({32, 64, 128, 192, 256, 384, 512, 768, 768, 768, 1024, 1024, 2048, 4096});
    case 'v':  // a vocabulary, or classes
      return dice.pick(
          {256, 1000, 1025, 2050, 8'194, 30'522, 32'000, 50'257, 65'536, 128'256, 151'936});
    case 'c':  // the channels of a feature map
      return dice.pick({3, 16, 32, 32, 64, 64, 96, 128, 256, 512});
    case 'y':  // its height
      return dice.pick({7, 13, 14, 16, 28, 32, 56, 64, 112});
    case 'o':  // filters
      return dice.pick({8, 16, 32, 64, 128});
    case 'f':  // the side of a filter
      return dice.pick({1, 3, 3, 3, 5, 7});
    case 'r':  // the colours of a pixel
      return dice.pick({1, 3, 3, 3, 3, 4});
    case 'i':  // the height of an image
      return dice.pick({28, 32, 64, 75, 84, 96, 100, 128, 224, 224, 224, 256, 299, 480, 640});
    case 'q':  // the side of a patch
      return dice.pick({2, 2, 4, 14, 16, 16});
    case 't':  // samples of sound
      return dice.pick({400, 1'024, 1'500, 3'000, 4'096, 8'000, 16'000, 44'100});
    case 'u':  // the frames of a spectrum
      return dice.pick({32, 63, 101, 128, 400, 1'500, 3'000});
    case 'a':  // channels of sound
      return dice.pick({1, 2, 2, 2, 6});
    case 'e':  // mel bands, or frequencies
      return dice.pick({80, 80, 128, 129, 201, 257, 513});
    case '2':
    case '3':
      return letter - '0';
    default:
      throw std::logic_error(std::string("no axis of a model has the letter ") + letter);
  }
}

}  // namespace

ModelExtents::ModelExtents(Draw& draw, std::string_view largest) {
  const Int most = std::min(draw.room(), std::max<Int>(draw.cells(), 600));
  // Large cases are few, so none is spent on a shape that a smaller one would hold.
  const Int least = most > 65'536 ? 50'000 : 0;
  const auto fits = [&] {
    const Int cells = cell_count(of(largest));
    return cells >= least && cells <= most;
  };
  // A draw that fits has every extent real, or every one but the looped. The rest of the cases are
  // for extents so large that they need the other axes cut.
  for (Int tries = draw.tiny() || draw.one_in(4) ? 1 : 24; tries > 0; --tries) {
    seed_ = draw.bits();
    extents_.clear();
    if (fits()) return;
    const auto real = extents_;
    for (auto& [letter, extent] : extents_) {
      if (looped_axes.find(letter) != std::string_view::npos)
        extent = std::min(extent, draw.between(1, 2));
    }
    if (fits()) return;
    extents_ = real;
  }
  std::vector<char> order(largest.begin(), largest.end());
  draw.shuffle(order);
  // A batch goes first: it is often 1 in real use.
  std::ranges::stable_partition(order, [](char letter) { return letter == 'b'; });
  for (const char letter : order) {
    // The last axis of all stays real even in a small case, where that is not too dear.
    const Int limit =
        letter == order.back() ? std::min(draw.scope().max_cells / 4, most + one_real_axis) : most;
    if (letter <= '9') continue;
    Int& extent = extents_[letter];
    if (cell_count(of(largest)) <= limit) continue;
    extent = std::min(extent, draw.one_in(3) ? draw.log_between(1, extent) : draw.between(1, 3));
    while (extent > 3 && cell_count(of(largest)) > limit) extent /= 2;
  }
  while (cell_count(of(largest)) > std::min(draw.scope().max_cells, 2 * (most + one_real_axis)))
    std::ranges::max_element(extents_, {}, [](const auto& one) { return one.second; })->second /= 2;
}

Int ModelExtents::operator[](char letter) {
  if (extents_.contains(letter)) return extents_[letter];
  // A width is most often the height: 'x' of a feature map, and 'j' of an image.
  const char height = letter == 'x' ? 'y' : letter == 'j' ? 'i' : letter;
  Dice dice(seed_ + (Dice(~seed_).one_in(4) ? letter : height));
  return extents_[letter] = real_extent(dice, height);
}

Ints ModelExtents::of(std::string_view letters) {
  Ints dims;
  for (const char letter : letters) dims.push_back((*this)[letter]);
  return dims;
}

}  // namespace tensorlaws::detail
