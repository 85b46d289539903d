#include "backend/rig/rig.h"

#include <algorithm>
#include <set>
#include <utility>

#include "backend/opencl/search/table_hold.h"
#include "backend/rig/worker.h"

namespace sluice {

Rig::Rig(const DeviceSettings& settings, RigOptions options, Log log)
    : options_(std::move(options)),
      log_(std::move(log)),
      host_(settings, log_),
      cache_(settings, log_),
      light_caches_(opencl::light_caches_for(settings)),
      verifier_(light_caches_),
      watchdog_(Heartbeat::tick, [this](const Stop&) { watch(); }) {}

Rig::~Rig() {
  stop();
}

void Rig::assign(const std::vector<Crew>& crews, const DeviceSettings& settings) {
  const std::scoped_lock lock(mutex_);
  host_.configure(settings);
  std::set<const Card*> assigned;
  for (const Crew& crew : crews) {
    for (const opencl::Device& device : crew.devices) {
      Card& card = enlist({device, settings, crew.board, static_cast<unsigned>(assigned.size())});
      card.pause(pauses_[card.index()]);
      hire_workers(card);
      assigned.insert(&card);
    }
  }
  for (Card& card : cards_) {
    if (!assigned.contains(&card)) card.give({card.device(), settings});
  }
}

Card& Rig::enlist(Orders orders) {
  const auto card = std::ranges::find_if(cards_, [&](const Card& it) {
    return it.device().id == orders.device.id && it.index() == orders.device.identity.index;
  });
  if (card == cards_.end()) return cards_.emplace_back(host_, std::move(orders), log_);
  orders.device.slot = card->device().slot;
  card->give(std::move(orders));
  return *card;
}

// As many as any algorithm asks for.
void Rig::hire_workers(Card& card) {
  const std::shared_ptr<const Orders> orders = card.orders();
  std::uint32_t wanted = 1;
  const auto consider = [&](const Algorithm& algorithm) {
    wanted = std::max(wanted, opencl::threads_for(orders->device, algorithm, orders->settings));
  };
  for (const Algorithm& algorithm : algorithms()) consider(algorithm);
  if (const Algorithm* expected = orders->board->expected()) consider(*expected);
  const auto hired = std::ranges::count_if(workers_, [&](const auto& it) { return &it->card() == &card; });
  for (auto number = static_cast<std::uint32_t>(hired); number < wanted; ++number)
    workers_.push_back(std::make_unique<Worker>(*this, card, number));
}

void Rig::pause(std::size_t index, const std::string& reason) {
  pauses_[index] = reason;
  for (Card& card : cards_) {
    if (card.index() == index) card.pause(reason);
  }
}

void Rig::restart(std::size_t index) {
  for (Card& card : cards_) {
    if (card.index() == index) card.restart();
  }
}

std::vector<CardStatus> Rig::status() const {
  std::vector<CardStatus> all;
  for (const Card& card : cards_) {
    if (card.orders()->board) all.push_back(card.status());
  }
  std::ranges::sort(all, {}, &CardStatus::index);
  return all;
}

void Rig::stop() {
  stop_.request();
  host_.restore_cards();
}

void Rig::watch() {
  const std::scoped_lock lock(mutex_);
  for (const auto& worker : workers_) worker->check_heartbeat();
  for (Card& card : cards_) card.tend();
}

}  // namespace sluice
