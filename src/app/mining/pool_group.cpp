#include "app/mining/pool_group.h"

#include <algorithm>
#include <utility>

#include "app/reports/report.h"
#include "config/wallets.h"
#include "crypto/coin.h"
#include "net/protocols/table.h"

namespace sluice {
namespace {

// Launches have grown to their full length by then.
constexpr Seconds time_to_settle{3};
// A GPU's obstacle may be that of the previous job, until the GPU's thread has seen the new one.
constexpr Seconds time_to_confirm_obstacle{2};
constexpr Seconds longest_share_interval{24 * 3600};

// So that no report counts a GPU's watts or errors for both of its coins.
GpuStatus without_hardware(GpuStatus gpu) {
  gpu.reading = {};
  gpu.checked = gpu.wrong = gpu.errors = 0;
  return gpu;
}

}  // namespace

PoolGroup::PoolGroup(Loop& loop, Mailbox& mailbox, const NetworkSettings& network, const Log& log,
                     GroupEvents events)
    : mailbox_(mailbox),
      network_(network),
      rig_log_(log),
      log_(log),
      events_(std::move(events)),
      job_slot_(make_job_slot(likely_algorithm(network.pools.front()))),
      client_(loop, network, log,
              {.on_job = [this](const JobPtr& job) { handle_job(job); },
               .on_idle = [this] { handle_job(nullptr); },
               .on_result = [this](const ShareResult& result) { handle_result(result); },
               .on_change = [this](const PoolChange& change) { events_.on_change(*this, change); }}) {}

std::shared_ptr<JobSlot> PoolGroup::make_job_slot(const Algorithm* expected) {
  return std::make_shared<JobSlot>(
      expected, [this, &mailbox = mailbox_, group = lifetime_.watch()](const Share& share) {
        mailbox.post([this, group, share] {
          if (!group.expired()) handle_share(share);
        });
      });
}

void PoolGroup::reconfigure(const NetworkSettings& network) {
  if (network == network_) return;
  client_.reconfigure(network);
  network_ = network;
  if (client_.job()) return;
  handle_job(nullptr);
  // The GPUs get the new algorithm together with their new settings.
  const Algorithm* const expected = likely_algorithm(network.pools.front());
  if (!expected || expected == job_slot_->algorithm()) return;
  job_slot_ = make_job_slot(expected);
  reset_earnings();
}

void PoolGroup::prefer(std::size_t pool) {
  NetworkSettings reordered = network_;
  const auto chosen = reordered.pools.begin() + static_cast<std::ptrdiff_t>(pool);
  std::rotate(reordered.pools.begin(), chosen, chosen + 1);
  log_.info("{} is the preferred pool now, on request", reordered.pools.front().address.text());
  client_.reconfigure(std::move(reordered));
  if (!client_.job()) handle_job(nullptr);
}

void PoolGroup::reconnect() {
  client_.restart();
  if (!client_.job()) handle_job(nullptr);
}

void PoolGroup::set_name(std::string name) {
  name_ = std::move(name);
  log_ = name_.empty() ? rig_log_ : rig_log_.named(name_);
}

const Coin* PoolGroup::coin() const {
  const Coin* const coin = config::likely_coin(client_.pool_settings());
  const Algorithm* const algorithm = job_slot_->algorithm();
  return coin && (!algorithm || coin->is_mined_with(*algorithm)) ? coin : nullptr;
}

void PoolGroup::reset_earnings() {
  stats_.reset_meters();
  has_logged_share_interval_ = has_warned_of_rare_shares_ = false;
}

void PoolGroup::handle_job(const JobPtr& job) {
  if (is_closed_) return;
  const JobPtr last = job_slot_->current();
  const Algorithm* const last_algorithm = job_slot_->algorithm();
  job_slot_->post(job);  // First, since the GPUs are waiting for it.
  if (!job) {
    if (last && !gpus_.empty())
      log_.info("{} until there is a job", has_partner_ ? "the other coin gets the GPUs" : "the GPUs idle");
    return;
  }
  if (!last || last->pool != job->pool) time_unusable_ = {};
  if (job->algorithm != last_algorithm || hashes_per_share_ >= calibration_difficulty_) reset_earnings();
  hashes_per_share_ = job->target.expected_hashes();
  if (hashes_per_share_ < calibration_difficulty_ && !gpus_.empty()) report_job(log_, *job);
}

void PoolGroup::handle_share(const Share& share) {
  if (is_closed_) return;
  events_.on_find(*this, share);
  if (client_.submit(share)) return;
  log_.verbose("a share from GPU {} is stale, and was not sent", share.gpu);
  count_share(share, ShareStatus::dropped);
}

void PoolGroup::handle_result(const ShareResult& result) {
  if (is_closed_) return;
  ShareCounts counts = stats_.total;
  counts.count(status_of(result));
  report_share(log_, result, counts);
  stats_.latency = result.latency;
  count_share(result.share, status_of(result));
}

void PoolGroup::count_share(const Share& share, ShareStatus status) {
  stats_.count(share, status, job_slot_->algorithm());
  events_.on_share_status(*this, share, status);
}

void PoolGroup::count_time(Seconds time, const GroupSnapshot& now,
                           const std::map<std::size_t, double>& hashes) {
  TimeSpent& spent = stats_.time;
  const bool is_halted = !now.halt().empty();
  (is_halted ? spent.paused : now.job ? spent.mining : spent.offline) += time;
  if (!is_halted && now.job && now.connection.rank > 0) spent.backup += time;

  double total = 0;
  for (const GpuStatus& gpu : now.gpus) {
    GpuStats& stats = stats_.by_gpu[gpu.index];
    stats.meter.count_work(time, hashes.at(gpu.index), hashes_per_share_);
    if (!gpu.halt().empty()) stats.paused += time;
    total += hashes.at(gpu.index);
  }
  stats_.meter.count_work(time, total, hashes_per_share_);

  if (const auto rate = now.total_hashrates().front(); rate && hashrate_reports_.allows())
    client_.report_hashrate(*rate);
  const auto has_settled = [&](const GpuStatus& gpu) {
    return !gpu.halt().empty() || stats_.by_gpu[gpu.index].meter.time() >= time_to_settle;
  };
  // A second coin's obstacle lies in the main coin or the GPU, so a backup would meet it too.
  if (!is_dual()) watch_for_unusable_job(time, now);
  if (hashes_per_share_ >= calibration_difficulty_ || !std::ranges::all_of(now.gpus, has_settled)) return;
  if (!has_logged_share_interval_) has_logged_share_interval_ = report_share_interval(log_, now);
  watch_for_rare_shares(now);
}

void PoolGroup::watch_for_unusable_job(Seconds time, const GroupSnapshot& now) {
  const auto is_blocked = [&](const GpuStatus& gpu) {
    return !gpu.disabled && !gpu.obstacle.empty() && !gpu.is_building && gpu.throttle.pause_reason.empty();
  };
  const auto blocked = std::ranges::find_if(now.gpus, is_blocked);
  const bool is_unusable =
      now.job && blocked != now.gpus.end() &&
      std::ranges::all_of(now.gpus, [&](const GpuStatus& it) { return it.disabled || is_blocked(it); });
  time_unusable_ = is_unusable ? time_unusable_ + time : Seconds(0);
  if (time_unusable_ >= time_to_confirm_obstacle) client_.report_unusable_job(blocked->obstacle);
}

void PoolGroup::watch_for_rare_shares(const GroupSnapshot& now) {
  double hashrate = 0;
  for (const GpuStatus& gpu : now.gpus) hashrate += gpu.current_rate().value_or(0);
  if (has_warned_of_rare_shares_ || !now.job || hashrate <= 0 || !now.halt().empty() || client_.is_solo())
    return;
  const Seconds interval(now.job->target.expected_hashes() / hashrate);
  if (interval < longest_share_interval) return;
  has_warned_of_rare_shares_ = true;
  log_.warning(
      "{}: the difficulty is so high that shares are expected {:.3g} days apart. Choose a port with a "
      "lower difficulty, and check the coin and the dialect",
      now.job->pool, interval / longest_share_interval);
}

GroupSnapshot PoolGroup::snapshot(const std::vector<GpuStatus>& rig) const {
  GroupSnapshot now{.name = name_,
                    .algorithm = job_slot_->algorithm(),
                    .job = job_slot_->current(),
                    .stats = stats_,
                    .connection = client_.status(),
                    .is_dual = is_dual()};
  now.coin = coin();
  now.worker = config::worker_name(client_.pool_settings()).value_or("");
  for (const PoolSettings& pool : network_.pools) now.pools.push_back(pool.address.text());
  for (const GpuStatus& gpu : rig) {
    if (std::ranges::count(gpus_, gpu.index) == 0) continue;
    if (!is_dual()) now.gpus.push_back(gpu);
    if (is_dual() && gpu.dual) now.gpus.push_back(without_hardware(*gpu.dual));
  }
  return now;
}

}  // namespace sluice
