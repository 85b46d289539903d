#include "backend/opencl/tables/table.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <span>
#include <thread>
#include <utility>

#include "backend/opencl/programs/crash_marker.h"
#include "backend/opencl/programs/pacer.h"
#include "base/text.h"

namespace sluice::opencl {

TableShape::TableShape(const Device& device, const TableSpec& spec)
    // NVIDIA's driver names a quarter of the memory as its largest buffer, and grants nearly all of it.
    : part_bytes(spec.bytes() <= device.max_buffer ||
                         (device.fast_path == FastPath::nvidia_ptx && sizeof(void*) == 8)
                     ? spec.bytes()
                     : std::bit_floor(device.max_buffer)),
      parts(static_cast<std::uint32_t>((spec.bytes() + part_bytes - 1) / part_bytes)) {}

void TableShape::define_in(ProgramSource& source) const {
  source.define("PARTS", std::bit_ceil(parts));
  if (parts > 1) source.define("PART_BYTES", part_bytes);
}

Table::Table(const GpuContext& gpu, Order order)
    : gpu_(gpu.with_own_queue()),
      order_(std::move(order)),
      shape_(gpu.device(), order_.spec),
      built_(std::async(std::launch::async, [this] { build(); })) {}

bool Table::is_building() const {
  return std::shared_future(built_).wait_for(std::chrono::seconds{0}) != std::future_status::ready;
}

bool Table::has_failed() const try {
  return !is_building() && parts().empty();
} catch (const std::exception&) {
  return true;
}

const std::vector<Buffer>& Table::parts() const {
  std::shared_future(built_).get();
  return parts_;
}

void Table::build() {
  const auto start = Clock::now();
  gpu_.log().info("building the dataset of {}, in {} buffer{}", format_size(spec().bytes()), shape_.parts,
                  shape_.parts == 1 ? "" : "s");
  const ethash::LightCache* cache =
      order_.light_cache ? &order_.light_cache->wait([this] { check_in(Seconds{0}); }) : nullptr;
  const Seconds cache_time = since(start);
  for (const auto turn = after(order_.delay); Clock::now() < turn;) check_in(Seconds{0.01});
  const std::shared_ptr<void> clocks = order_.steady_clocks();
  fill(cache);
  check_sample(cache);
  gpu_.log().info(
      "the dataset is ready after {}{}", format_duration(since(start)),
      cache ? fmt::format(", of which {} went to the light cache", format_duration(cache_time)) : "");
}

void Table::fill(const ethash::LightCache* cache) {
  const TableSpec& spec = order_.spec;
  Kernel kernel(gpu_.device(), *order_.program, "build_table", std::size_t{spec.worksize} * spec.lanes);
  kernel.bind(spec.constants);
  Buffer light;
  if (cache) {
    light = gpu_.allocate(cache->nodes().size_bytes(), CL_MEM_READ_ONLY);
    gpu_.write(light, 0, std::as_bytes(cache->nodes()));
    kernel.bind(light);
  }

  const auto part_rows = static_cast<std::uint32_t>(shape_.part_bytes / spec.row_bytes);
  parts_.reserve(shape_.parts);  // A search may point at one.
  Pacer pacer(order_.launch_time);
  std::optional<CrashMarker> first_run(std::in_place, gpu_.device(), "first running " + spec.source.file,
                                       spec.source.options);
  Throttle report(Seconds{5});
  report.allows();
  for (std::uint32_t first = 0, end = 0; first < spec.rows; first = end) {
    const std::uint32_t base = first - first % part_rows,
                        part_end = base + std::min(part_rows, spec.rows - base);
    if (first == base) parts_.push_back(gpu_.allocate(std::uint64_t{part_end - base} * spec.row_bytes));
    end = static_cast<std::uint32_t>(
        std::min<std::uint64_t>(first + pacer.hashes_for(spec.worksize), part_end));
    const auto start = Clock::now();
    wait_for(gpu_.launch(kernel, std::size_t{end - first} * spec.lanes, parts_.back(), base, first, end));
    first_run.reset();
    pacer.record(end - first, 1, since(start));
    check_in(Seconds{0});
    // That launch has shown that the memory is there.
    if (!is_awaited_ && spec.time_under_search > Seconds{0})
      end = leave_to_search({&parts_.back(), base, end, part_end});
    if (is_awaited_ && report.allows())
      gpu_.log().info("the dataset is {:.0f}% built", 100.0 * end / spec.rows);
  }
}

std::uint32_t Table::leave_to_search(const RowRange& rows) {
  offer_.open(rows, spec().rows / spec().time_under_search.count());
  while (!is_awaited_ && offer_.has_rows()) check_in(Seconds{0.005});
  RowOffer::Outcome outcome = offer_.close();
  for (std::future<Pending>& made : outcome.made) wait_for(made.get());
  return outcome.first_left;
}

// Even once it is cancelled, so that the memory is free when the table ends. A shorter sleep is none at
// all on Windows.
void Table::wait_for(const Pending& command) const {
  while (!gpu_.is_done(command)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

void Table::check_sample(const ethash::LightCache* cache) {
  constexpr std::uint32_t samples_in_part = 32;
  const TableSpec& spec = order_.spec;
  const auto part_rows = static_cast<std::uint32_t>(shape_.part_bytes / spec.row_bytes);
  for (std::uint32_t part = 0; part < shape_.parts; ++part) {
    const std::uint32_t base = part * part_rows, count = std::min(part_rows, spec.rows - base);
    // The first row and the last, where a fault of addressing shows, and then any.
    std::vector<std::uint32_t> sample{0, count - 1};
    while (sample.size() < samples_in_part)
      sample.push_back(static_cast<std::uint32_t>(random_integer() % count));
    for (const std::uint32_t index : sample) {
      Bytes row(spec.row_bytes);
      gpu_.read(parts_[part], std::uint64_t{index} * spec.row_bytes, std::as_writable_bytes(std::span(row)));
      if (row != spec.expected_row(base + index, cache))
        throw WrongAnswer(fmt::format("row {} of the dataset is wrong", base + index));
    }
  }
}

void Table::check_in(Seconds pause) {
  ++progress_;
  cancelled_.sleep(pause);
}

}  // namespace sluice::opencl
