// The requests of real models, each in the types that it is really made in. A library keeps a
// kernel for just such a type, rank, axis and extent, which uniform draws would seldom meet at
// once.

#include <algorithm>

#include "properties/families.hpp"
#include "properties/model_scene.hpp"

namespace tensorlaws::detail::model_laws {
namespace {

using enum Dtype;
using item::Slice;

const std::vector floats{f16, bf16, f32};
const std::vector caches{f16, f16, bf16, bf16, f32, i8, u8};
const std::vector tokens{i64, i32};
const std::vector masks{boolean, boolean, f16, bf16, f32};
const std::vector features{f32, f16, bf16, i8, u8};
const std::vector pixels{u8, u8, u8, f32, f16};
const std::vector samples{i16, i16, f32};
const std::vector spectra{f32, f16, c64};

op::Pad pad_of(Model& m, const Ints& before, const Ints& after, PadMode usual = PadMode::constant) {
  using enum PadMode;
  return {before, after,
          m.draw.one_in(2) ? usual : m.draw.pick<PadMode>({constant, edge, reflect, wrap}),
          m.draw.one_in(4) ? F32{} : m.draw.value()};
}

/// A window of a quarter of the axis or more.
op::Slice crop_of(Model& m, const Named& t, Int axis) {
  const Int start = m.draw.between(0, t.dims[axis] / 3);
  return {axis, start, t.dims[axis] - m.draw.between(0, t.dims[axis] / 3)};
}

void append_to_a_cache(Model& m) {
  const bool heads_first = !m.draw.one_in(4);
  const Named cache = heads_first ? m.tensor("bhsd", "bshd") : m.tensor("bshd");
  const Named step = heads_first ? m.tensor("bhnd", "bnhd") : m.tensor("bnhd");
  m.use(cache, op::Concat{{step.slot}, heads_first ? 2 : 1});
}

void write_to_a_cache(Model& m) {
  const Named cache = m.tensor("bhsd", "bshd");
  // A chunk of a prompt, and then tokens.
  for (const Int count : {m.draw.between(1, m.n['s']), Int{1}, Int{1}}) {
    const Int start = m.draw.position(m.n['s'] - count + 1);
    const PickItem places = m.draw.one_in(2) ? PickItem(Slice{start, start + count})
                                             : m.index({count}, m.n['s'], Use::write);
    m.put(cache, {Slice{}, Slice{}, places}, with_extent(cache.dims, 2, count));
  }
}

void share_key_heads(Model& m) {
  const Named keys = m.tensor("bhsd", "bshd");
  if (m.draw.one_in(2)) return m.use(keys, op::Repeat{1, {m.n['g']}});
  const Named spread = m.then(m.then(keys, op::Unsqueeze{2}), op::BroadcastTo{m.n.of("bhgsd")});
  m.use(spread, op::Reshape{with_extent(keys.dims, 1, m.n['h'] * m.n['g'])});
}

void rotate_halves(Model& m) {
  const Named x = m.tensor("bhsd", "bshd");
  const Int half = m.n['d'] / 2;
  if (m.draw.one_in(4)) return m.use(x, op::Roll{3, half});
  const bool interleaves = m.draw.one_in(2);
  const Named first = m.then(x, interleaves ? op::Slice{3, 0, 2 * half, 2} : op::Slice{3, 0, half});
  const Named second = m.then(x, interleaves ? op::Slice{3, 1, {}, 2} : op::Slice{3, half});
  m.use(second, interleaves ? Op(op::Stack{{first.slot}, 4}) : op::Concat{{first.slot}, 3});
}

void split_a_projection(Model& m) {
  const Int width = m.n['h'] * m.n['d'];
  const Int key_width = m.draw.one_in(2) ? width : m.n['d'] * ((m.n['h'] + 3) / 4);
  const Named fused = m.tensor({m.n['b'], m.n['s'], width + 2 * key_width});
  m.use(fused, op::Split{2, {width, key_width, key_width}, static_cast<Piece>(m.draw.index(3))});
}

void write_pages(Model& m) {
  const Named cache = m.tensor("pkhd");
  const Int count = std::min(m.draw.log_between(1, 64), m.n['p'] * m.n['k']);
  item::IndexTensor page = m.index({count}, m.n['p'] * m.n['k'], Use::write);
  item::IndexTensor place = page;
  for (Int& slot : page.indices) slot /= m.n['k'];
  for (Int& slot : place.indices) slot %= m.n['k'];
  if (m.draw.one_in(3)) return m.use(cache, op::Pick{{page, place}});
  m.put(cache, {page, place}, {count, m.n['h'], m.n['d']});
}

/// By an index of shape `dims`, or by the same as a list.
void look_up(Model& m, const Named& table, const Ints& dims) {
  const item::IndexTensor index = m.index(dims, table.dims[0], Use::read);
  m.use(table, m.draw.one_in(2) ? Op(op::Pick{{index}}) : op::IndexSelect{0, index.indices});
}

/// There is a row for each new token, and a column for each cached one too.
void mask_the_future(Model& m, const Ints& dims) {
  const Int past = dims.back() - dims.end()[-2];
  m.use_any(m.tensor(dims), {op::Triangle{false, past}, op::Triangle{true, past + 1}});
}

void mask_scores(Model& m) {
  const Named scores = m.tensor("bhss");
  const Int side = m.n['s'];
  Mask causal(cell_count(scores.dims));
  for (Int cell = 0; cell < std::ssize(causal); ++cell)
    causal[cell] = cell % side <= cell / side % side ? 1 : 0;
  if (m.draw.one_in(2)) return m.use(scores, op::Where{causal, m.tensor(scores.dims).slot});
  causal.resize(side * side);
  m.put(scores, {item::Ellipsis{}, item::MaskTensor{{side, side}, causal}}, {});
}

std::vector<Scene> attention() {
  return {
      {"bhsd", caches, append_to_a_cache},
      {"bhsd", floats, append_to_a_cache},
      {"bhsd", caches, write_to_a_cache},
      {"bhgsd", floats, share_key_heads},
      {"bhsd", floats, rotate_halves},
      {"bshd", floats, split_a_projection},
      {"pkhd", caches, write_pages},
      {"pkhd", caches,
       [](Model& m) {
         look_up(m, m.tensor("pkhd"), {m.draw.between(1, 2), m.draw.between(1, m.n['p'] / 2)});
       }},
      {"bshd", floats, [](Model& m) { m.reorder(m.tensor("bshd"), "bshd", "bhsd"); }},
      {"bhsd", floats,
       [](Model& m) {
         m.reorder(m.tensor("bhsd", "bshd"), "bhsd", m.draw.one_in(2) ? "bhds" : "bshd");
       }},
      {"bhsd", floats,
       [](Model& m) {
         const Named heads = m.tensor("bshd", "bhsd");
         m.use(heads, op::Reshape{{m.n['b'], m.n['s'], m.n['h'] * m.n['d']}});
       }},
      {"bs3hd", floats, [](Model& m) { m.reorder(m.tensor("bs3hd"), "bs3hd", "3bhsd"); }},
      // A beam search, and a window that slides.
      {"bhsd", caches, [](Model& m) { look_up(m, m.tensor("bhsd"), m.n.of("b")); }},
      {"bhsd", caches,
       [](Model& m) {
         const Named cache = m.tensor("bhsd", "bshd");
         m.use(cache, m.draw.one_in(2) ? Op(op::Roll{2, -m.n['n']}) : crop_of(m, cache, 2));
       }},
      {"bhss", masks,
       [](Model& m) { mask_the_future(m, m.n.of(m.draw.one_in(2) ? "ss" : "bhss")); }},
      {"bns", masks,
       [](Model& m) {
         mask_the_future(m,
                         m.draw.one_in(3) ? m.n.of("ns") : Ints{m.n['b'], 1, m.n['n'], m.n['s']});
       }},
      {"bhss", floats, mask_scores},
      {"bhss", masks,
       [](Model& m) {
         m.use(m.tensor({m.n['b'], 1, 1, m.n['s']}), op::BroadcastTo{m.n.of("bhss")});
       }},
  };
}

void along_the_last_axis(Model& m, std::string_view axes) {
  const Named input = m.tensor(axes);
  const std::size_t last = axes.size() - 1;
  const Ints dims =
      with_extent(input.dims, last, std::min(m.draw.pick({1, 1, 2, 8, 50}), input.dims.back()));
  const Ints indices = m.draw.indices(input.dims.back(), dims, last, Use::write);
  const auto axis = static_cast<Int>(last);
  if (m.draw.one_in(3)) return m.use(input, op::Scatter{axis, indices, m.tensor(dims).slot});
  m.use(input, op::Gather{axis, dims, indices});
}

void mask_tokens(Model& m) {
  const Named hidden = m.tensor("bsm", "sbm");
  const item::MaskTensor chosen{m.n.of("bs"), m.draw.mask(m.n['b'] * m.n['s'])};
  if (m.draw.one_in(3)) return m.use(hidden, op::Pick{{chosen}});
  m.put(hidden, {chosen},
        m.draw.pick<Ints>({{}, m.n.of("m"), {std::ranges::count(chosen.mask, 1), m.n['m']}}));
}

std::vector<Scene> embeddings() {
  const auto embed = [](Model& m) {
    const Named table = m.tensor("vm", "mv");
    const Int most = std::max<Int>(m.draw.cells() / m.n['m'], 4);
    look_up(m, table, {m.draw.between(1, 2), m.draw.log_between(1, std::min<Int>(most / 2, 300))});
  };
  return {
      {"vm", caches, embed},
      {"vm", floats, embed},
      {"bsm", floats, mask_tokens},
      {"bv", floats, [](Model& m) { along_the_last_axis(m, "bv"); }},
      {"bsv", floats, [](Model& m) { along_the_last_axis(m, "bsv"); }},
      {"sp", floats, [](Model& m) { along_the_last_axis(m, "sp"); }},
      // The last token, a class token, the halves of a gate, and tokens that go to an expert.
      {"bsm", floats,
       [](Model& m) { m.use(m.tensor("bsm", "sbm"), op::Select{1, m.draw.one_in(2) ? 0 : -1}); }},
      {"bsv", floats,
       [](Model& m) {
         const Named logits = m.tensor("bsv");
         m.use_any(logits, {op::Select{1, -1}, op::Slice{1, -1}, op::Slice{1, 0, -1}});
       }},
      {"bsm", floats,
       [](Model& m) {
         const Named first = m.tensor("bnm");
         m.use(first, op::Concat{{m.tensor("bsm").slot}, 1});
       }},
      {"bsm", floats,
       [](Model& m) {
         const Int half = m.n['m'] / 2;
         m.use(m.tensor("bsm"),
               op::Split{2, {m.n['m'] - half, half}, static_cast<Piece>(m.draw.index(2))});
       }},
      {"sm", floats,
       [](Model& m) {
         const Int count = m.draw.between(1, m.n['s']);
         const Named hidden = m.tensor("sm");
         m.put(hidden, {m.index({count}, m.n['s'], Use::write)}, {count, m.n['m']});
       }},
      // Weights are transposed, saved and loaded.
      {"sm", caches, [](Model& m) { m.reorder(m.tensor("sm"), "sm", "ms"); }},
      {"sm", caches, [](Model& m) { m.use(m.tensor("sm", "ms"), op::Exchange{}); }},
      {"bsm", floats,
       [](Model& m) { m.reorder(m.tensor("bsm"), "bsm", m.draw.one_in(2) ? "sbm" : "bms"); }},
      // Tokens are appended, shifted, padded and repeated for each beam.
      {"bs", tokens,
       [](Model& m) {
         const Named ids = m.tensor("bs");
         m.use(ids, op::Concat{{m.tensor("bn").slot}, 1});
       }},
      {"bs",
       {i64, i32, boolean},
       [](Model& m) {
         const Named ids = m.tensor("bs");
         const Ints widths{0, m.draw.log_between(1, 64)};
         m.use_any(ids, {op::Roll{1, 1}, op::Slice{1, 1}, op::Flip{1}, op::Repeat{0, {4}},
                         op::Pad{widths, {0, 0}}, op::Pad{{0, 0}, widths}});
       }},
  };
}

/// Half the feature maps have their channels first, and the rest last.
struct FeatureMap {
  explicit FeatureMap(Model& m)
      : is_planar(m.draw.one_in(2)), t(is_planar ? m.tensor("bcyx", "byxc") : m.tensor("byxc")) {}
  Ints around(Int width) const {
    return is_planar ? Ints{0, 0, width, width} : Ints{0, width, width, 0};
  }
  Int rows() const { return is_planar ? 2 : 1; }
  Int channels() const { return is_planar ? 1 : 3; }
  bool is_planar;
  Named t;
};

std::vector<Scene> convolutions() {
  return {
      {"bcyx", features, [](Model& m) { m.reorder(m.tensor("bcyx"), "bcyx", "byxc"); }},
      {"byxc", features, [](Model& m) { m.reorder(m.tensor("byxc"), "byxc", "bcyx"); }},
      {"bcyx", features,
       [](Model& m) {
         const FeatureMap x(m);
         const Int width = m.draw.pick({1, 1, 1, 2, 3});
         m.use(x.t, pad_of(m, x.around(m.draw.one_in(4) ? width - 1 : width), x.around(width)));
       }},
      // A skip connection, an upsampling, a stride, shifted windows, and the way to a classifier.
      {"bcyx", features,
       [](Model& m) {
         const FeatureMap x(m);
         const Int channels = m.draw.one_in(2) ? m.n['c'] : (m.n['c'] + 1) / 2;
         m.use(x.t, op::Concat{{m.tensor(with_extent(x.t.dims, x.channels(), channels)).slot},
                               x.channels()});
       }},
      {"bcyx2", features,
       [](Model& m) {
         const FeatureMap x(m);
         m.use(x.t, op::Repeat{x.rows() + m.draw.between(0, 1), {2}});
       }},
      {"bcyx", features,
       [](Model& m) {
         const FeatureMap x(m);
         const Int start = m.draw.between(0, 1);
         m.use(m.then(x.t, op::Slice{x.rows(), start, {}, 2}),
               op::Slice{x.rows() + 1, start, {}, 2});
       }},
      {"byxc", floats,
       [](Model& m) {
         const Named x = m.tensor("byxc");
         m.use(x, op::Roll{m.draw.between(1, 2), m.draw.pick({-3, 3, -4, 4})});
       }},
      {"bcyx", features,
       [](Model& m) {
         m.use(m.tensor("bcyx", "byxc"), op::Reshape{{m.n['b'], m.n['c'] * m.n['y'] * m.n['x']}});
       }},
      // A pixel shuffle, a channel shuffle, and filters as each library wants them.
      {"bc22yx", floats,
       [](Model& m) { m.use(m.tensor("bc22yx"), op::Permute{{0, 1, 4, 2, 5, 3}}); }},
      {"bgcyx", features, [](Model& m) { m.reorder(m.tensor("bgcyx"), "bgcyx", "bcgyx"); }},
      {"ocff", features,
       [](Model& m) {
         const Named filters = m.tensor("ocff");
         m.use_any(filters, {op::Permute{{2, 3, 1, 0}}, op::Permute{{0, 2, 3, 1}},
                             op::Transpose{{0, 1}}, op::Flip{2}, op::Flip{3}});
       }},
      {"bcs", floats,
       [](Model& m) {
         const Named signal = m.tensor("bcs", "bsc");
         m.use(signal, pad_of(m, {0, 0, m.draw.between(1, 6)}, {0, 0, 0}));
       }},
  };
}

std::vector<Scene> images() {
  return {
      {"ijr", pixels,
       [](Model& m) { m.reorder(m.tensor("ijr"), "ijr", m.draw.one_in(4) ? "jir" : "rij"); }},
      {"rij", pixels, [](Model& m) { m.reorder(m.tensor("rij"), "rij", "ijr"); }},
      {"bijr", pixels, [](Model& m) { m.reorder(m.tensor("bijr"), "bijr", "brij"); }},
      // A mirror or BGR, a crop or one colour, a border, and a batch.
      {"ijr", pixels,
       [](Model& m) {
         const Named image = m.tensor("ijr", "rij");
         const bool flips = m.draw.one_in(2);
         const auto reverse = [&](Int axis) {
           return flips ? Op(op::Flip{axis}) : op::Slice{axis, {}, {}, -1};
         };
         m.use_any(image, {reverse(0), reverse(1), reverse(2)});
       }},
      {"brij", pixels,
       [](Model& m) {
         const Named images = m.tensor("brij", "bijr");
         m.use(images,
               m.draw.one_in(2) ? Op(op::Flip{3}) : crop_of(m, images, m.draw.between(2, 3)));
       }},
      {"ijr", pixels,
       [](Model& m) {
         const Named image = m.tensor("ijr");
         const Named rows = m.then(image, crop_of(m, image, 0));
         m.use_any(rows, {crop_of(m, rows, 1), op::Select{2, 0}, op::Slice{2, {}, 3},
                          op::IndexSelect{2, {2, 1, 0}}});
       }},
      {"ijr", pixels,
       [](Model& m) {
         const Int width = m.draw.pick({1, 2, 4, 16});
         if (m.draw.one_in(2)) {
           const Named image = m.tensor("ijr");
           return m.use(image, pad_of(m, {width, width, 0}, {width, width, 0}));
         }
         const Named planes = m.tensor("rij");
         m.use(planes, pad_of(m, {0, width, width}, {0, width, width}));
       }},
      {"ij3", pixels,
       [](Model& m) {
         const Named red = m.tensor("ij");
         m.use(red, op::Stack{{m.tensor("ij").slot, m.tensor("ij").slot}, m.draw.pick({0, 2, 2})});
       }},
      {"2rij", pixels,
       [](Model& m) {
         const Named first = m.tensor("rij", "ijr");
         m.use(first, op::Stack{{m.tensor("rij").slot}, 0});
       }},
      {"ijr", pixels,
       [](Model& m) {
         const Named image = m.tensor("ijr");
         const item::MaskTensor region{m.n.of("ij"), m.draw.mask(m.n['i'] * m.n['j'])};
         m.put(image, {region}, m.draw.one_in(2) ? Ints{} : m.n.of("r"));
       }},
      {"ijr", pixels, [](Model& m) { m.use(m.tensor("ijr", "rij"), op::Exchange{}); }},
      {"bryqxq", floats,
       [](Model& m) { m.use(m.tensor("bryqxq"), op::Permute{{0, 2, 4, 1, 3, 5}}); }},
  };
}

std::vector<Scene> sound() {
  return {
      // Channels are interleaved, and blocks of samples joined, cut and shifted.
      {"ta", samples,
       [](Model& m) {
         const Named first = m.tensor("t");
         Slots others;
         while (std::ssize(others) + 1 < m.n['a']) others.push_back(m.tensor("t").slot);
         m.use(first, op::Stack{others, m.draw.pick({0, 1, 1})});
       }},
      {"at", samples,
       [](Model& m) {
         const Named sound = m.tensor("at", "ta");
         m.use_any(sound, {op::Concat{{m.tensor("at").slot}, 1}, crop_of(m, sound, 1),
                           op::Slice{1, {}, {}, 2}, op::Roll{1, 160}, op::Flip{1}});
       }},
      {"ta", samples,
       [](Model& m) {
         const Named sound = m.tensor("ta");
         m.use_any(sound, {op::Permute{{1, 0}}, op::Transpose{{0, 1}}, op::Select{1, 0}});
       }},
      {"at", samples,
       [](Model& m) {
         const Named sound = m.tensor("at", "ta");
         const Ints widths{0, std::min(m.draw.pick({200, 256, 512}), m.n['t'] - 1)};
         m.use(sound, pad_of(m, widths, widths, PadMode::reflect));
       }},
      {"beu", spectra, [](Model& m) { m.reorder(m.tensor("beu"), "beu", "bue"); }},
  };
}

}  // namespace

Family family() {
  Family laws{
      {"model.attention", "What attention and its caches do holds, in their shapes and types.",
       one_of(attention())},
      {"model.embeddings",
       "What is done to tokens, tables and logits holds, in their shapes and types.",
       one_of(embeddings())},
      {"model.convolutions",
       "What is done to feature maps and filters holds, in their shapes and types.",
       one_of(convolutions())},
      {"model.images", "What is done to images holds, in their shapes and types.",
       one_of(images())},
      {"model.sound", "What is done to sound and its spectrum holds, in their shapes and types.",
       one_of(sound())},
  };
  for (Clause& law : laws) law.sizes = SizeMix::models;
  return laws;
}

}  // namespace tensorlaws::detail::model_laws
