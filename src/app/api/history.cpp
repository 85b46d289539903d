#include <algorithm>
#include <cmath>

#include "app/api/views.h"

namespace sluice {
namespace {

constexpr std::size_t samples_kept = 720;

void add_sample(RateHistory::Samples& samples, Seconds span, Seconds uptime, double rate) {
  if (!samples.empty() && uptime.count() < samples.back().first + span.count() / samples_kept) return;
  samples.emplace_back(uptime.count(), rate);
  if (samples.size() > samples_kept) samples.pop_front();
}

}  // namespace

void RateHistory::add(Seconds uptime, const GroupSnapshot& group) {
  if (group.algorithm != algorithm) *this = {.algorithm = group.algorithm};
  const Hashrates rates = group.total_rates();
  const double rate = group.current_rate().value_or(0);
  highest = std::max(highest, rates[0].value_or(0));
  add_sample(hour, std::chrono::hours{1}, uptime, rate);
  add_sample(day, std::chrono::hours{24}, uptime, rates[1].value_or(rate));
}

Json json_of(const RateHistory::Samples& samples) {
  Json pairs = Json::array();
  for (const auto& [time, rate] : samples) pairs.push(Json::array({std::round(time), rate}));
  return pairs;
}

}  // namespace sluice
