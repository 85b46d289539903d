#include "app/mining/night_watch.h"

#include <utility>

#include "base/text.h"

namespace sluice {

void NightWatch::configure(Seconds patience) {
  patience_ = patience;
  groups_.clear();
  for (auto& [index, card] : cards_) card = {.halt = card.halt};
}

void NightWatch::look_at(const CardStatus& gpu, bool is_paused_by_order) {
  if (is_paused_by_order && !gpu.retired) return;
  const std::string halt = gpu.halt();
  const std::string before = std::exchange(cards_[gpu.index].halt, halt);
  if (halt == before) return;
  const auto tell = [&](std::string_view kind, const std::string& text) {
    tell_({kind, gpu.device->label() + ": " + text, {gpu.index}});
  };
  if (gpu.retired) return tell("card-lost", "retired: " + gpu.loss);
  // The care for a card names the temperature in its lines.
  const bool is_by_care = (halt.empty() ? before : halt).starts_with("paused");
  const std::string degrees =
      is_by_care && gpu.reading.celsius ? fmt::format(" ({:.0f} C)", *gpu.reading.celsius) : "";
  if (halt.empty()) return tell("card-resumed", "resumed" + degrees);
  tell("card-paused", is_by_care ? fmt::format("paused{}: {}", degrees, gpu.rest.pause_reason) : halt);
}

void NightWatch::count_find(const PoolGroup& group, std::size_t gpu) {
  cards_[gpu].silence.count_share();
  ++groups_[&group].finds;
}

void NightWatch::count_time(Seconds time, PoolGroup& group, const GroupSnapshot& now,
                            const std::map<std::size_t, double>& hashes) {
  if (!now.job || !now.halt().empty()) return;
  double expected_shares = 0;
  for (const CardStatus& gpu : now.gpus) {
    const double expected = hashes.at(gpu.index) / now.job->target.expected_hashes();
    watch_card(time, gpu, hashes.at(gpu.index), expected);
    expected_shares += expected;
  }
  GroupWatch& watch = groups_[&group];
  const std::optional<Seconds> silence = watch.silence.count_silence(time, expected_shares, patience_);
  // If nothing was found, the cards are at fault.
  if (!silence || std::exchange(watch.finds, 0) == 0) return;
  warn({"no-shares",
        fmt::format("{}: it has accepted no share for {}, which chance cannot explain; connecting again",
                    now.connection.pool, format_duration(*silence)),
        group.cards()});
  group.reconnect();
}

void NightWatch::watch_card(Seconds time, const CardStatus& gpu, double hashes, double expected_shares) {
  CardWatch& watch = cards_[gpu.index];
  if (watch.algorithm != gpu.algorithm || watch.duty_cycle != gpu.rest.duty_cycle)
    watch = {.halt = watch.halt, .algorithm = gpu.algorithm, .duty_cycle = gpu.rest.duty_cycle};
  if (!gpu.halt().empty() || gpu.is_building) return;
  const std::string card = gpu.device->label();
  if (const auto drop = watch.pace.count_work(time, hashes, patience_)) {
    warn({"rate-low",
          fmt::format("{}: its rate has fallen to {}, from the usual {}{}; starting it again", card,
                      format_rate(drop->rate), format_rate(drop->usual),
                      gpu.reading.slowed.empty() ? "" : " (" + gpu.reading.slowed + ')'),
          {gpu.index}});
  } else if (const auto silence = watch.silence.count_silence(time, expected_shares, patience_)) {
    warn({"no-shares",
          fmt::format("{}: it has found no share for {}, which chance cannot explain; starting it again",
                      card, format_duration(*silence)),
          {gpu.index}});
  } else {
    return;
  }
  rig_.restart(gpu.index);
}

void NightWatch::warn(Event event) const {
  log_.warning("{}", event.text);
  tell_(std::move(event));
}

}  // namespace sluice
