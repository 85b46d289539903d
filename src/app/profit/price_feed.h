#pragma once

#include <list>
#include <memory>
#include <string>
#include <vector>

#include "app/app.h"
#include "app/profit/prices.h"
#include "net/io/http.h"

namespace sluice {

// Reads the prices from the user's sources, on the loop. A source that fails is a warning, and its last good
// prices stay. A request holds nothing but the address that the user gave.
class PriceFeed {
 public:
  // `on_read` is called from the loop, once every source has answered or failed.
  PriceFeed(Loop& loop, const std::vector<PriceSource>& sources, Seconds timeout, Log log, Task on_read);

  // Does nothing while the last reading is still under way.
  void read();
  const Prices& prices() const { return prices_; }

 private:
  // One file or URL.
  struct Page {
    PriceSource source;
    std::string path;
    Throttle requests;
    std::unique_ptr<HttpClient> client;  // While a request is under way.
    PriceSheet sheet;
    std::string warning;  // The last one, which is not repeated.
  };

  void request(Page& page);
  void take(Page& page, const std::function<PriceSheet()>& parse);
  void warn_once(std::string& last, const std::string& warning) const;
  bool is_waiting() const;
  void publish();

  Loop& loop_;
  Seconds timeout_;
  Log log_;
  Task on_read_;
  std::list<Page> pages_;
  Prices prices_;
  std::string warning_;  // The last one about the prices as a whole.
  Timer publication_;
};

// For a command: reads the sources of its settings once, and waits for them. Throws Interrupted.
Prices fetch_prices(const App& app, const std::vector<PriceSource>& sources);

}  // namespace sluice
