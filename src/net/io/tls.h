#pragma once

#include <memory>
#include <string>
#include "net/io/loop.h"
#include "net/io/stream.h"
#include "settings/pool.h"

namespace sluice {

// It opens only once the certificate has passed the checks that the settings ask for.
std::unique_ptr<Stream> connect_tls(Loop& loop, const std::string& host, const TlsSettings& settings,
                                    Seconds timeout, const Dialer& dial, StreamEvents events);

}  // namespace sluice
