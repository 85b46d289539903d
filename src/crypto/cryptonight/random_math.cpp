#include "crypto/cryptonight/variant.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "crypto/cryptonight/final_hashes.h"

namespace sluice::cryptonight {
namespace {

using enum Operation;

constexpr unsigned latency = 45;  // In cycles of the processor that the generator models.
constexpr std::size_t shortest = 60, longest = 70;

class ByteSource {
 public:
  explicit ByteSource(std::uint64_t height) {
    store_integer(std::span(buffer_).first(8), height, ByteOrder::little);
    buffer_[20] = 0xda;
  }

  std::uint32_t take(std::size_t count) {
    if (used_ + count > buffer_.size()) {
      buffer_ = blake256(buffer_);
      used_ = 0;
    }
    used_ += count;
    return static_cast<std::uint32_t>(
        load_integer(ByteView(buffer_).subspan(used_ - count, count), ByteOrder::little));
  }

 private:
  Hash buffer_{};
  std::size_t used_ = buffer_.size();
};

bool is_rotation(Operation operation) {
  return operation == rotate_right || operation == rotate_left;
}

unsigned cycles_of(Operation operation) {
  return operation == multiply ? 3 : operation == add || is_rotation(operation) ? 2 : 1;
}

class Attempt {
 public:
  explicit Attempt(ByteSource& bytes) : bytes_(bytes) {}

  RandomMath run() {
    for (unsigned draws = 0; draws < 256 && misses_ < 64 && program_.size() < shortest; ++draws) {
      if (*std::min_element(ready_.begin(), ready_.begin() + 4) >= latency) break;
      schedule(draw());
    }
    deepen();
    return program_;
  }

 private:
  struct Slot {
    unsigned time = latency;
    unsigned unit = 0;
  };

  Instruction draw() {
    constexpr std::array operations{multiply, multiply,     multiply,     add,
                                    subtract, rotate_right, exclusive_or, exclusive_or};
    const std::uint32_t byte = bytes_.take(1);
    Instruction it{operations[byte & 7], static_cast<std::uint8_t>(byte >> 3 & 3),
                   static_cast<std::uint8_t>(byte >> 5)};
    if (it.operation == rotate_right && bytes_.take(1) >= 128) it.operation = rotate_left;
    if (it.operation != multiply && !is_rotation(it.operation) && it.source == it.target) it.source = 8;
    return it;
  }

  // Whether it could be merged with the last instruction on its register.
  bool is_redundant(const Instruction& it) const {
    const auto& last = last_[it.target];
    if (!last || it.operation == multiply) return false;
    return (is_rotation(it.operation) && is_rotation(last->first)) ||
           last == std::pair(it.operation, tags_[it.source]);
  }

  Slot first_slot(const Instruction& it) const {
    for (unsigned time = std::max(ready_[it.target], ready_[it.source]); time < latency; ++time) {
      if (is_rotation(it.operation) && time < 2 * rotations_) continue;
      for (unsigned unit = it.operation == multiply ? 1 : 3; unit-- > 0;) {
        if (!busy_[time][unit] && !(it.operation == add && busy_[time + 1][unit])) return {time, unit};
      }
    }
    return {};
  }

  void schedule(Instruction it) {
    if (is_redundant(it)) return;
    const Slot slot = first_slot(it);
    if (slot.time > ready_[it.target] + 7) return;
    if (slot.time + cycles_of(it.operation) > latency) {
      ++misses_;
      return;
    }
    busy_[slot.time][slot.unit] = true;
    if (it.operation == add) {
      busy_[slot.time + 1][slot.unit] = true;
      it.constant = bytes_.take(4);
    }
    if (is_rotation(it.operation)) ++rotations_;
    ready_[it.target] = slot.time + cycles_of(it.operation);
    last_[it.target] = {it.operation, tags_[it.source]};
    tags_[it.target] = program_.size();
    append(it);
  }

  // Lengthens the longest chain of dependent instructions, so that no circuit can be much quicker.
  void deepen() {
    const auto first = depths_.begin(), end = first + 4;
    for (unsigned i = 0; program_.size() < longest && *std::max_element(first, end) < latency; ++i) {
      append({i % 3 == 0 ? rotate_right : multiply,
              static_cast<std::uint8_t>(std::min_element(first, end) - first),
              static_cast<std::uint8_t>(std::max_element(first, end) - first)});
    }
  }

  void append(const Instruction& it) {
    depths_[it.target] =
        std::max(depths_[it.target], depths_[it.source]) + (it.operation == multiply ? 3 : 1);
    program_.push_back(it);
  }

  ByteSource& bytes_;
  RandomMath program_;
  std::array<unsigned, 9> ready_{};
  std::array<unsigned, 9> depths_{};
  std::array<std::size_t, 9> tags_{0, 1, 2, 3, 255, 255, 255, 255, 255};
  std::array<std::optional<std::pair<Operation, std::size_t>>, 4> last_;
  std::array<std::array<bool, 3>, latency + 1> busy_{};
  unsigned rotations_ = 0;
  unsigned misses_ = 0;
};

}  // namespace

RandomMath random_math(std::uint64_t height) {
  for (ByteSource bytes(height);;) {
    RandomMath program = Attempt(bytes).run();
    if (program.size() >= shortest && std::ranges::count(program, 8, &Instruction::source) > 0)
      return program;
  }
}

void execute(const RandomMath& program, Registers& registers) {
  for (const Instruction& it : program) {
    std::uint32_t& target = registers[it.target];
    const std::uint32_t source = registers[it.source];
    switch (it.operation) {
      case multiply:
        target *= source;
        break;
      case add:
        target += source + it.constant;
        break;
      case subtract:
        target -= source;
        break;
      case rotate_right:
        target = std::rotr(target, static_cast<int>(source % 32));
        break;
      case rotate_left:
        target = std::rotl(target, static_cast<int>(source % 32));
        break;
      case exclusive_or:
        target ^= source;
    }
  }
}

}  // namespace sluice::cryptonight
