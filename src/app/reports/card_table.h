#pragma once

#include <string>
#include <vector>

#include "app/books/snapshot.h"

namespace sluice {

// Why a card is paused, idle or slowed. Empty: it is none of these.
std::string describe_state(const CardStatus& gpu);

// A heading and a row for each card. A column that no card has a value for is left out.
std::vector<std::string> card_table(const Snapshot& now);

}  // namespace sluice
