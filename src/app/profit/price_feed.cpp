#include "app/profit/price_feed.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include "base/text.h"
#include "platform/files.h"

namespace sluice {
namespace {

constexpr Seconds longest_price_request{10};

PriceSheet read_price_file(const std::filesystem::path& path, const std::string& source) {
  namespace fs = std::filesystem;
  // Opening a pipe could block the loop.
  if (std::error_code ignored; !fs::is_regular_file(path, ignored))
    throw std::runtime_error(
        "there is no such file. A source is a file, an http(s):// URL or \"whattomine\"");
  const std::string text = File(path, File::Mode::read).read(PriceSheet::max_bytes + 1);
  const auto age = fs::file_time_type::clock::now() - fs::last_write_time(path);
  return parse_prices(text, source, WallClock::now() - std::chrono::duration_cast<WallClock::duration>(age));
}

PriceSheet read_price_reply(const HttpReply& reply, const std::string& source) {
  if (!reply.error.empty()) throw std::runtime_error(reply.error);
  if (reply.status != 200)
    throw std::runtime_error(fmt::format("it answers with HTTP status {}", reply.status));
  return parse_prices(reply.body, source, WallClock::now());
}

}  // namespace

PriceFeed::PriceFeed(Loop& loop, const std::vector<PriceSource>& sources, Seconds timeout, Log log,
                     Task on_read)
    : loop_(loop),
      timeout_(std::min(timeout, longest_price_request)),
      log_(std::move(log)),
      on_read_(std::move(on_read)),
      publication_(loop) {
  for (const PriceSource& source : sources) {
    for (const std::string& path : source.paths)
      pages_.push_back({.source = source, .path = path, .requests = Throttle(source.least_interval)});
  }
}

void PriceFeed::read() {
  if (is_waiting()) return;
  for (Page& page : pages_) {
    if (!page.source.server) {
      take(page, [&] { return read_price_file(page.path, page.source.label()); });
    } else if (page.requests.allows()) {
      request(page);
    }
  }
  if (!is_waiting()) publication_.once({}, [this] { publish(); });
}

// Each request has a client of its own, which looks the host's name up again.
void PriceFeed::request(Page& page) {
  const std::optional<TlsTrust> trust = page.source.is_tls ? std::optional(TlsTrust{}) : std::nullopt;
  page.client = make_http_client(loop_, page.source.server.value(), trust, timeout_);
  page.client->send({.path = page.path}, [this, &page](const HttpReply& reply) {
    take(page, [&] { return read_price_reply(reply, page.source.label()); });
    page.client.reset();
    if (!is_waiting()) publish();
  });
}

void PriceFeed::take(Page& page, const std::function<PriceSheet()>& parse) try {
  PriceSheet sheet = parse();
  check_price_changes(page.sheet, sheet);
  page.sheet = std::move(sheet);
  const std::vector<std::string>& unknown = page.sheet.unknown;
  warn_once(page.warning, unknown.empty() ? ""
                                          : fmt::format("{} names coins that sluice does not mine: {}",
                                                        page.source.label(), printable(join(unknown), 200)));
} catch (const std::runtime_error& error) {
  warn_once(page.warning, fmt::format("no {}prices from {}: {}", page.sheet.prices.empty() ? "" : "new ",
                                      page.source.label(), error.what()));
}

void PriceFeed::warn_once(std::string& last, const std::string& warning) const {
  if (std::exchange(last, warning) != warning && !warning.empty()) log_.warning("{}", warning);
}

bool PriceFeed::is_waiting() const {
  return std::ranges::any_of(pages_, [](const Page& it) { return it.client != nullptr; });
}

void PriceFeed::publish() {
  std::vector<PriceSheet> sheets;
  for (const Page& page : pages_) sheets.push_back(page.sheet);
  prices_ = combine_prices(sheets);

  std::vector<std::string> stale, problems;
  for (const auto& [coin, price] : prices_) {
    if (price.is_stale()) stale.emplace_back(coin->ticker);
  }
  if (!stale.empty())
    problems.push_back(fmt::format("the prices of {} are stale, being over six hours old", join(stale)));
  if (std::ranges::any_of(sheets, &PriceSheet::is_in_bitcoin) &&
      std::ranges::none_of(sheets, [](const PriceSheet& it) { return it.bitcoin.has_value(); })) {
    problems.emplace_back(
        "WhatToMine's prices are not used, since no source has Bitcoin's entry (coins/1.json), which "
        "converts "
        "them to dollars");
  }
  warn_once(warning_, join(problems, "; "));
  notify(on_read_);
}

Prices fetch_prices(const App& app, const std::vector<PriceSource>& sources) {
  Loop loop;
  const auto end = [&] { loop.stop(); };
  PriceFeed feed(loop, sources, app.config().network.timeout, app.log, end);
  Mailbox mailbox(loop);
  const Stop::Watch watch(app.shutdown.stop(), [&] { mailbox.post(end); });
  feed.read();
  loop.run();
  if (app.shutdown.stop().requested()) throw Interrupted();
  return feed.prices();
}

}  // namespace sluice
