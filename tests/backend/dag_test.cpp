#include <cstdint>
#include <fstream>
#include <functional>
#include <memory>
#include <string>

#include "backend/opencl/families/dag_pipeline.h"
#include "backend/rig.h"
#include "base/errors.h"
#include "crypto/ethash/algorithms.h"
#include "support/temporary_folder.h"
#include "support/waiting.h"

namespace sluice::opencl {
namespace {

// A DAG from nothing that changes and grows at every block, whose row is its number and the height.
class Dags : public test::OnDevice {
 protected:
  static DagSpec spec_at(std::uint64_t height) {
    const auto salt = static_cast<cl_uint>(height);
    return {
        .key = std::to_string(height),
        .rows = 5000 + salt,
        .row_bytes = 8,
        .source =
            {.file = "generated.cl",
             .generated =
                 "kernel void build_dag(uint4 salt, global uint2* part, uint base, uint first, uint end) {"
                 "  const uint row = first + get_global_id(0);"
                 "  if (row < end) part[row - base] = (uint2)(row, salt.x); }"},
        .worksize = 8,
        .constants = {salt},
        .expected_row =
            [salt](std::uint32_t row, const ethash::LightCache*) {
              Bytes bytes(8);
              store_integer(bytes, std::uint64_t{salt} << 32 | row, ByteOrder::little);
              return bytes;
            },
        .next_height = height + 1,
        .next_is_near = true,
        .prefetch_time = Seconds{1}};
  }

  // The same with epochs of ten blocks.
  static DagSpec epoch_at(std::uint64_t height) {
    DagSpec spec = spec_at(height / 10);
    spec.next_height = height - height % 10 + 10;
    spec.prefetch_time.reset();
    return spec;
  }

  // One task's.
  struct Holder {
    explicit Holder(Dags& test, std::function<DagSpec(std::uint64_t)> spec = spec_at)
        : dags(*test.dags),
          gpu(test.gpu().with_own_queue(test.device, CacheUse::normal, test.log.log())),
          lease(gpu, dags, test.etchash, Seconds{0.1}, std::move(spec)) {}

    cl_uint salt_at(std::uint64_t height) {
      EXPECT_TRUE(test::comes_true([&] {
        dags.advance();
        return lease.move_to(height);
      }));
      cl_uint salt = 0;
      gpu.read(lease.current()->parts().back(), 4, std::as_writable_bytes(std::span(&salt, 1)));
      return salt;
    }

    DagCache& dags;
    GpuContext gpu;
    DagLease lease;
  };

  const Algorithm& etchash = *find_algorithm("etchash-mini");
};

TEST_F(Dags, TasksShareOneThatSpansBuffersAndOnlyANewKeyRebuildsIt) {
  device.max_buffer = 5000;
  Holder first(*this), second(*this);
  for (const cl_uint height : {7, 7, 8}) {
    EXPECT_EQ(first.salt_at(height), height);
    EXPECT_EQ(second.salt_at(height), height);
  }
  EXPECT_EQ(dags->builds(), 2U);
  EXPECT_TRUE(log.has("in 10 buffers"));
}

TEST_F(Dags, AnotherCoinsDagStaysWhileBothFitButAPastEpochsDoesNot) {
  for (const auto& [memory, builds] : {std::pair{200'000U, 2U}, {70'000U, 3U}}) {
    device.memory = memory;
    dags = std::make_shared<DagCache>();
    Holder holder(*this, epoch_at);
    for (const cl_uint height : {15, 75, 16}) EXPECT_EQ(holder.salt_at(height), height / 10);
    EXPECT_EQ(dags->builds(), builds);
    holder.salt_at(20);
    EXPECT_EQ(dags->find(device, epoch_at(16)), nullptr);
  }
}

TEST_F(Dags, TheNextIsPrefetchedOnlyWhereThereIsRoomForTwo) {
  for (const auto& [memory, ahead] : {std::pair{200'000U, 1U}, {70'000U, 0U}}) {
    device.memory = memory;
    dags = std::make_shared<DagCache>();
    Holder holder(*this);
    holder.salt_at(1);
    holder.lease.prefetch();
    EXPECT_EQ(dags->builds(), 1 + ahead);
    EXPECT_EQ(holder.salt_at(2), 2U);
    EXPECT_EQ(dags->builds(), 2U);
    holder.lease.prefetch();
    EXPECT_EQ(holder.salt_at(5), 5U);
  }
}

TEST_F(Dags, OneWhosePrefetchFailsIsBuiltWhenItsBlockComes) {
  bool is_faulty = false;
  Holder holder(*this, [&](std::uint64_t height) {
    DagSpec spec = spec_at(height);
    if (is_faulty) spec.constants[0] += 1;
    return spec;
  });
  holder.salt_at(1);
  is_faulty = true;
  holder.lease.prefetch();
  holder.lease.next()->end_prefetch();  // There is no search to make its rows.
  ASSERT_TRUE(test::comes_true([&] {
    dags->advance();
    return !dags->is_building();
  }));
  is_faulty = false;
  EXPECT_EQ(holder.salt_at(2), 2U);
  holder.lease.prefetch();
  EXPECT_EQ(dags->builds(), 3U);
}

TEST_F(Dags, AJobThatNeedsAnotherOrTheTasksEndCancelsABuild) {
  dags->set_stagger(Seconds{1000});
  const auto is_cancelled = [&](const std::weak_ptr<Dag>& dag) {
    return test::comes_true([&] {
      dags->advance();
      return dag.expired();
    });
  };
  auto holder = std::make_unique<Holder>(*this, epoch_at);
  EXPECT_FALSE(holder->lease.move_to(10));
  const std::weak_ptr first = holder->lease.current();
  EXPECT_FALSE(holder->lease.move_to(50));
  const std::weak_ptr second = holder->lease.current();
  EXPECT_TRUE(is_cancelled(first));
  EXPECT_FALSE(second.expired());
  holder.reset();
  EXPECT_TRUE(is_cancelled(second));
  EXPECT_FALSE(log.has("DAG is ready"));
}

TEST_F(Dags, TheNextLightCacheLeavesMemoryOnlyOnceItIsOnDisk) {
  const ethash::Epoch epoch = ethash::parameters_of(etchash).epochs.at(0);
  const test::TemporaryFolder folder;
  std::ofstream(folder / "file") << "where a folder should be";
  for (const bool is_writable : {true, false}) {
    dags = std::make_shared<DagCache>(
        std::make_shared<ethash::LightCaches>(is_writable ? folder.path() : folder / "file"));
    Holder holder(*this, [&](std::uint64_t height) {
      return height < 10 ? epoch_at(height) : DagSpec{.light_cache = epoch};
    });
    holder.salt_at(9);
    holder.lease.prefetch();
    const std::weak_ptr ordered = dags->light_caches()->order(epoch);
    ordered.lock()->wait();
    holder.lease.prefetch();
    EXPECT_EQ(ordered.expired(), is_writable);
  }
}

TEST_F(Dags, AWrongRowIsNoticed) {
  Holder holder(*this, [](std::uint64_t height) {
    DagSpec spec = spec_at(height);
    spec.constants[0] += 1;
    return spec;
  });
  EXPECT_THROW(holder.salt_at(1), WrongAnswer);
}

TEST_F(Dags, AGpuThatIsTooSmallIsToldSoBeforeAnythingIsMade) {
  device.memory = 4ULL << 30;
  try {
    open_searcher(gpu(), dags, {device, *find_algorithm("kawpow")}, 4'600'000, stop);
    FAIL();
  } catch (const NoDeviceError& error) {
    EXPECT_TRUE(std::string(error.what())
                    .starts_with("kawpow needs 5.88 GiB of VRAM at this height, and GPU 0 has 4 GiB"))
        << error.what();
  }
}

TEST_F(Dags, AnEightGigabyteGpuHoldsAllOfTheFamilyButMeowPow) {
  device.memory = 8ULL << 30;
  device.max_buffer = device.memory / 4;
  device.shares_host_memory = false;
  for (const char* name :
       {"kawpow", "etchash", "ethash", "progpowz", "firopow", "evrprogpow", "meraki", "meowpow"}) {
    const Algorithm& algorithm = *find_algorithm(name);
    const auto check = [&] {
      const Plan plan = make_plan(device, algorithm, {}, Log());
      check_fit(device, ethash_dag(ethash::parameters_of(algorithm).epochs.at(algorithm.bench_height), plan),
                name);
    };
    if (algorithm.name == "meowpow") {
      EXPECT_THROW(check(), NoDeviceError);
    } else {
      EXPECT_NO_THROW(check()) << name;
    }
  }
}

// No memory is touched: it is the addresses that count.
TEST_F(Dags, ItemsLieAtTheirPlacesPastEightGibibytes) {
  constexpr std::uint64_t gibibyte = 1 << 30, item_bytes = 256;
  if (sizeof(void*) < 8) GTEST_SKIP() << "it needs 64-bit addresses";
  for (const std::uint64_t max_buffer : {64 * gibibyte, 3 * gibibyte}) {
    device.max_buffer = max_buffer;
    const DagShape shape(device, {.rows = 11 * gibibyte / 64, .row_bytes = 64});
    ProgramSource source{.file = "generated.cl", .generated = R"(
#include "common.cl"
typedef uint4 Unit;
#include "dag.cl"
kernel void test(global ulong* items) {
#define AT(n) (global Unit*)((ulong)n << 40)
  items[get_global_id(0)] = (ulong)dag_item(items[get_global_id(0)], 16, AT(0), AT(1), AT(2), AT(3), AT(4), AT(5),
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
