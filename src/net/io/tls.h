#pragma once

#include <memory>
#include <string>

#include "net/io/certificate.h"
#include "net/io/loop.h"
#include "net/io/stream.h"

namespace sluice {

// It opens only once the certificate has passed.
std::unique_ptr<Stream> connect_tls(Loop& loop, const std::string& host, const TlsTrust& trust,
                                    Seconds timeout, const Dialer& dial, StreamEvents events);

}  // namespace sluice
