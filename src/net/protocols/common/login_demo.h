// The pool's side of the dialects of "login", "job" and "submit".
#pragma once

#include <memory>
#include <string>

#include "net/protocols/common/demo_dialect.h"

namespace sluice {

std::unique_ptr<DemoDialect> make_login_demo(const Algorithm& algorithm, std::string wallet,
                                             Bytes (*random_blob)());

}  // namespace sluice
