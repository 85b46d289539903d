#pragma once

namespace sluice::native {

bool is_android();

}  // namespace sluice::native
