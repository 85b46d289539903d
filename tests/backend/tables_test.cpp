#include <cstdint>
#include <fstream>
#include <functional>
#include <memory>
#include <string>

#include "backend/opencl/families/dataset.h"
#include "backend/opencl/search/table_hold.h"
#include "backend/rig.h"
#include "base/errors.h"
#include "crypto/ethash/algorithms.h"
#include "support/temporary_folder.h"

namespace sluice::opencl {
namespace {

// A table from nothing that changes and grows at every block, whose row is its number and the height.
class Tables : public test::OnDevice {
 protected:
  static TableSpec spec_at(std::uint64_t height) {
    const auto salt = static_cast<cl_uint>(height);
    return {
        .key = std::to_string(height),
        .rows = 5000 + salt,
        .row_bytes = 8,
        .source =
            {.file = "generated.cl",
             .generated =
                 "kernel void build_table(uint4 salt, global uint2* part, uint base, uint first, uint end) {"
                 "  const uint row = first + get_global_id(0);"
                 "  if (row < end) part[row - base] = (uint2)(row, salt.x); }"},
        .worksize = 8,
        .constants = {salt},
        .expected_row = [salt](std::uint32_t row, const ethash::LightCache*) {
          Bytes bytes(8);
          store_integer(bytes, std::uint64_t{salt} << 32 | row, ByteOrder::little);
          return bytes;
        }};
  }

  // One thread's.
  struct Holder {
    Holder(Tables& test, std::function<TableSpec(std::uint64_t)> spec = spec_at)
        : gpu(test.device, test.cache, CacheUse::bypass, test.log.log()),
          hold({.gpu = gpu,
                .algorithm = test.etchash,
                .plan = plan,
                .results = none,
                .build_control = test.control},
               std::move(spec)) {}

    cl_uint salt_at(std::uint64_t height) {
      cl_uint salt = 0;
      gpu.read(hold.parts_at(height).back(), 4, std::as_writable_bytes(std::span(&salt, 1)));
      return salt;
    }

    Plan plan;
    Buffer none;
    GpuContext gpu;
    TableHold hold;
  };

  std::size_t count_in_log(std::string_view text) const {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = log.text().find(text, at)) != std::string::npos; ++at) ++count;
    return count;
  }
  std::size_t builds() const { return count_in_log("dataset is ready"); }

  const Algorithm& etchash = *find_algorithm("etchash-mini");
  BuildControl control{.stop = &stop};
};

TEST_F(Tables, ThreadsShareOneThatSpansBuffersAndOnlyANewKeyRebuildsIt) {
  device.max_buffer = 5000;
  Holder first(*this), second(*this);
  for (const cl_uint height : {7, 7, 8}) {
    EXPECT_EQ(first.salt_at(height), height);
    EXPECT_EQ(second.salt_at(height), height);
  }
  EXPECT_EQ(builds(), 2U);
  EXPECT_TRUE(log.has("in 10 buffers"));
}

TEST_F(Tables, TheNextIsBuiltAheadOnlyWhereThereIsRoomForTwo) {
  for (const auto& [memory, ahead] : {std::pair{200'000U, 1U}, {70'000U, 0U}}) {
    device.memory = memory;
    Holder holder(*this);
    const std::size_t before = count_in_log("building the dataset");
    holder.salt_at(1);
    holder.hold.build_ahead(2);
    while (holder.hold.is_building()) stop.sleep(Seconds{0.001});
    EXPECT_EQ(count_in_log("building the dataset") - before, 1 + ahead);
    EXPECT_EQ(holder.salt_at(2), 2U);
    EXPECT_EQ(count_in_log("building the dataset") - before, 2U);
    holder.hold.build_ahead(3);
    EXPECT_EQ(holder.salt_at(5), 5U);
  }
}

TEST_F(Tables, OneThatFailsAheadIsBuiltWhenItsBlockComes) {
  bool is_faulty = false;
  Holder holder(*this, [&](std::uint64_t height) {
    TableSpec spec = spec_at(height);
    if (is_faulty) spec.constants[0] += 1;
    return spec;
  });
  holder.salt_at(1);
  is_faulty = true;
  holder.hold.build_ahead(2);
  while (holder.hold.is_building()) stop.sleep(Seconds{0.001});
  is_faulty = false;
  EXPECT_EQ(holder.salt_at(2), 2U);
  holder.hold.build_ahead(3);
  EXPECT_EQ(count_in_log("building the dataset"), 3U);
}

TEST_F(Tables, AStopOrAJobThatNeedsAnotherInterruptsABuild) {
  JobPtr newest = std::make_shared<Job>(Job{.algorithm = &etchash, .height = 2});
  control.newest_job = [&] { return newest; };
  control.delay = Seconds{1000};
  EXPECT_THROW(Holder(*this).salt_at(1), Interrupted);
  control.on_progress = [&] { stop.request(); };
  EXPECT_THROW(Holder(*this).salt_at(2), Interrupted);
  EXPECT_EQ(builds(), 0U);
}

TEST_F(Tables, TheNextLightCacheLeavesMemoryOnlyOnceItIsOnDisk) {
  const ethash::Epoch epoch = ethash::parameters_of(etchash).epochs.at(0);
  const test::TemporaryFolder folder;
  std::ofstream(folder / "file") << "where a folder should be";
  for (const bool is_writable : {true, false}) {
    control.light_caches =
        std::make_shared<ethash::LightCaches>(is_writable ? folder.path() : folder / "file");
    Holder holder(*this, [&](std::uint64_t) { return TableSpec{.light_cache = epoch}; });
    holder.hold.prepare_ahead(1);
    const std::weak_ptr ordered = control.light_caches->order(epoch);
    ordered.lock()->wait();
    holder.hold.prepare_ahead(1);
    EXPECT_EQ(ordered.expired(), is_writable);
  }
}

TEST_F(Tables, AWrongRowIsNoticed) {
  Holder holder(*this, [](std::uint64_t height) {
    TableSpec spec = spec_at(height);
    spec.constants[0] += 1;
    return spec;
  });
  EXPECT_THROW(holder.salt_at(1), WrongAnswer);
}

TEST_F(Tables, AGpuThatIsTooSmallIsToldSoBeforeAnythingIsMade) {
  device.memory = 4ULL << 30;
  try {
    open_searcher({device, *find_algorithm("kawpow"), {}, cache, log.log(), stop, 4'600'000});
    FAIL();
  } catch (const NoDeviceError& error) {
    EXPECT_TRUE(std::string(error.what())
                    .starts_with("kawpow needs 5.88 GiB of memory at this height, and GPU 0 has 4 GiB"))
        << error.what();
  }
}

TEST_F(Tables, AnEightGigabyteGpuHoldsAllOfTheFamilyButMeowPow) {
  device.memory = 8ULL << 30;
  device.max_buffer = device.memory / 4;
  device.shares_host_memory = false;
  for (const char* name :
       {"kawpow", "etchash", "ethash", "progpowz", "firopow", "evrprogpow", "meraki", "meowpow"}) {
    const Algorithm& algorithm = *find_algorithm(name);
    const auto check = [&] {
      const Plan plan = make_plan(device, algorithm, {}, Log());
      check_fit(device,
                dataset_spec(ethash::parameters_of(algorithm).epochs.at(algorithm.bench_height), plan), name);
    };
    if (algorithm.name == "meowpow") {
      EXPECT_THROW(check(), NoDeviceError);
    } else {
      EXPECT_NO_THROW(check()) << name;
    }
  }
}

// No memory is touched: it is the addresses that count.
TEST_F(Tables, ItemsLieAtTheirPlacesPastEightGibibytes) {
  constexpr std::uint64_t gibibyte = 1 << 30, item_bytes = 256;
  if (sizeof(void*) < 8) GTEST_SKIP() << "it needs 64-bit addresses";
  for (const std::uint64_t max_buffer : {64 * gibibyte, 3 * gibibyte}) {
    device.max_buffer = max_buffer;
    const TableShape shape(device, {.rows = 11 * gibibyte / 64, .row_bytes = 64});
    ProgramSource source{.file = "generated.cl", .generated = R"(
#include "common.cl"
typedef uint4 Unit;
#include "table.cl"
kernel void test(global ulong* items) {
#define AT(n) (global Unit*)((ulong)n << 40)
  items[get_global_id(0)] = (ulong)table_item(items[get_global_id(0)], 16, AT(0), AT(1), AT(2), AT(3), AT(4), AT(5),
                                              AT(6), AT(7), 0, 0, 0, 0, 0, 0, 0, 0);
})"};
    shape.define_in(source);
    std::vector<std::uint64_t> items, places;
    for (const std::uint64_t offset :
         {2 * gibibyte, 4 * gibibyte - item_bytes, 8 * gibibyte, 11 * gibibyte - item_bytes}) {
      items.push_back(offset / item_bytes);
      places.push_back((offset / shape.part_bytes << 40) + offset % shape.part_bytes);
    }
    EXPECT_EQ(run_kernel(source, items.size(), 1, items, [](auto&&...) { return 0; }), places);
  }
}

}  // namespace
}  // namespace sluice::opencl
