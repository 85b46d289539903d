#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <future>
#include <optional>
#include <stdexcept>
#include <thread>

#include "app/commands.h"
#include "app/commands/coins.h"
#include "app/commands/profit.h"
#include "app/layout.h"
#include "app/reports/report.h"
#include "base/json.h"
#include "base/text.h"
#include "config/file.h"
#include "config/formats.h"
#include "config/merge.h"
#include "config/wallets.h"
#include "net/pool/pool_client.h"
#include "platform/files.h"
#include "platform/terminal.h"

namespace sluice {
namespace {

// Returns the typed line without blanks around it, or `default_answer` for an empty one. A stop throws
// Interrupted.
std::string prompt(const Stop& stop, std::string_view question, std::string_view default_answer) {
  print_result(default_answer.empty() ? fmt::format("{}: ", question)
                                      : fmt::format("{} [{}]: ", question, default_answer));
  // No call ends a read of the terminal, so a stop leaves its thread behind.
  std::packaged_task reading(read_typed_line);
  std::future<std::optional<std::string>> typed = reading.get_future();
  std::thread(std::move(reading)).detach();
  while (typed.wait_for(Seconds(0.05)) != std::future_status::ready && !stop.requested()) {
  }
  const std::optional<std::string> line = stop.requested() ? std::nullopt : typed.get();
  if (!line) {
    print_result("\n");
    if (stop.requested()) throw Interrupted();
    throw std::runtime_error("the input ended before the last question");
  }
  return std::string(trim(*line).empty() ? default_answer : trim(*line));
}

bool confirm(const Stop& stop, std::string_view question, bool default_answer) {
  while (true) {
    const std::string answer =
        lower_case(prompt(stop, fmt::format("{} (y/n)", question), default_answer ? "y" : "n"));
    if (answer == "y" || answer == "yes") return true;
    if (answer == "n" || answer == "no") return false;
  }
}

// Whether the pool gives work for this login. The log says why not.
bool gives_work(const App& app, const NetworkSettings& network) {
  Loop loop;
  bool has_job = false;
  const auto end = [&] { loop.stop(); };
  const PoolClient client(loop, network, app.log,
                          {.on_job =
                               [&](const JobPtr&) {
                                 has_job = true;
                                 end();
                               },
                           .on_idle = [] {},
                           .on_result = [](const ShareResult&) {},
                           .on_change = [&](const PoolChange&) { end(); }});
  Timer timeout(loop);
  timeout.once(2 * network.timeout, end);
  Mailbox mailbox(loop);
  const Stop::Watch watch(app.shutdown.stop(), [&] { mailbox.post(end); });
  loop.run();
  if (app.shutdown.stop().requested()) throw Interrupted();
  return has_job;
}

Json without_nulls(const Json& value) {
  Json kept = value.is_array() ? Json::array() : value.is_object() ? Json::object() : value;
  for (const Json& item : value.items()) kept.push(without_nulls(item));
  for (const auto& [key, member] : value.members()) {
    if (!member.is_null()) kept.add(key, without_nulls(member));
  }
  return kept;
}

// The best known coins of a pair.
std::optional<CoinPair> pair_of(const Algorithm* algorithm) {
  const std::vector<CoinPair> all = coin_pairs();
  const auto found = std::ranges::find(all, algorithm, &CoinPair::algorithm);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

class Setup {
 public:
  // The log is printed at once, so that its lines stay in order with the questions.
  explicit Setup(const App& app)
      : app_{app.invocation,
             Log([](Level, const std::string& line) { print_result("  " + line + '\n'); },
                 app.config().log.verbose),
             app.shutdown},
        stop_(app.shutdown.stop()),
        coin_(app.config().coin) {
    if (app.invocation.files.empty()) return;
    const std::filesystem::path& path = app.invocation.file_to_write;
    saved_ = read_invocation({"setup", "-c", path.string()}).config;
    old_pool_ = config::read_file(path)["pools"][0];
  }

  // Whether it wrote the file, and the user wants to mine at once.
  bool run() {
    const Invocation& invocation = app_.invocation;
    if (invocation.offered_for && !confirm(stop_, "No pool is set up yet. Set one up now?", true))
      throw UsageError(*invocation.offered_for);
    const std::filesystem::path& path = invocation.file_to_write;
    if (!invocation.files.empty() &&
        !confirm(stop_,
                 fmt::format("{} exists. Replace its main pool, and keep its other settings?",
                             printable(path.string())),
                 invocation.offered_for.has_value())) {
      print_result("The file is unchanged. \"sluice setup -c FILE\" writes another one.\n");
      return false;
    }
    // The questions come inside the update, so that a folder which cannot be written fails before the first.
    update_file(path, [&] {
      ask_all();
      return "// docs/settings.md has the other settings, such as backup pools, overclocking and heat "
             "limits.\n" +
             updated_file(path).pretty() + '\n';
    });
    print_result(fmt::format("Wrote {}.\n", printable(std::filesystem::absolute(path).string())));
    return confirm(stop_, "Start mining now?", true);
  }

 private:
  void ask_all() {
    show_coins();
    const bool has_coin_flag = coin_ && coin_ != saved_.coin;
    if (coin_) pool_.set("coin", coin_->ticker);
    if (const auto pair = pair_of(app_.config().algorithm)) pool_.set("coin", pair->ticker());
    if (!has_coin_flag && !devices_.empty())
      print_result("Type \"profit\" to see first which coin pays best here. That takes a few minutes.\n");
    do {
      if (!has_coin_flag) until_valid([&] { ask_coin(); });
      until_valid([&] { ask_pool(); });
      until_valid([&] { ask_wallet(); });
      until_valid([&] { ask_worker(); });
    } while (wants_other_answers());
    if (dual_coin_) ask_second_coin();
  }

  bool wants_other_answers() const {
    print_result("Trying the login...\n");
    return !gives_work(app_, network()) &&
           confirm(stop_, "The pool gave no work. Change the answers, rather than save them?", true);
  }

  // A copy of this setup asks the same questions for the second coin's pool.
  void ask_second_coin() {
    print_result(fmt::format("Now for the second coin, {}.\n", dual_coin_->name));
    Setup second = *this;
    second.coin_ = dual_coin_;
    second.old_pool_ = Json::object({{"socks5", old_pool_["socks5"]}});
    second.pool_ = Json::object({{"coin", dual_coin_->ticker}});
    do {
      until_valid([&] { second.ask_pool(); });
      until_valid([&] { second.ask_wallet(); });
    } while (second.wants_other_answers());
    dual_pool_ = second.main_pool().set("worker-id", pool_["worker-id"]).set("dual", true);
  }

  // The file as it is now, with the flags and the answers put in. Its comments survive in a copy.
  Json updated_file(const std::filesystem::path& path) const {
    Json file = Json::object();
    if (const auto old = read_file(path)) {
      file = config::parse_file(*old, path);
      store_file(path.string() + ".old", *old);
      print_result(fmt::format("Kept a copy of the old file as {}.old.\n", printable(path.string())));
    }
    const Json without_flags = Json::parse(config::to_json(saved_));
    Config wanted = app_.config();
    wanted.profit = profit_;
    const Json with_flags = Json::parse(config::to_json(wanted));
    for (const auto& [key, value] : with_flags.members()) {
      const bool is_asked_for = key == "coin" || key == "algo" || key == "pools";
      if (!is_asked_for && value.text() != without_flags[key].text()) file.set(key, value);
    }
    // A backup that relied on the main pool for its coin or wallet does not suit a new coin.
    const std::vector<PoolSettings>& old_pools = saved_.network.pools;
    const bool is_new_coin =
        !old_pools.empty() &&
        !(old_pools[0].coin ? old_pools[0].coin == coin_ : old_pools[0].algorithm == &coin_->algorithm());
    std::vector<Json> pools{main_pool()};
    if (dual_coin_) pools.push_back(dual_pool_);
    for (std::size_t i = 1; i < file["pools"].items().size(); ++i) {
      Json& pool = pools.emplace_back(file["pools"][i]);
      const bool is_dual = pool.find("dual") && config::Switch::read(pool["dual"]);
      const bool is_complete = pool.find("user") && (pool.find("coin") || pool.find("algo"));
      if (is_dual ? !dual_coin_ && !coin_->algorithm().partner.empty() : !is_new_coin || is_complete)
        continue;
      pool.set("enabled", false);
      print_result(fmt::format("Disabled {}, which was for the old {}.\n", printable(pool["url"].scalar()),
                               is_dual ? "pair" : "coin"));
    }
    if (saved_.algorithm && saved_.coin != coin_) file.set("coin", {}).set("algo", {});
    return without_nulls(file.set("pools", Json::array(pools)));
  }

  // A password or a pinned certificate is for one pool alone, but a proxy and the GPUs are for any.
  Json main_pool() const {
    const bool is_same_pool = old_pool_["url"].scalar() == pool_["url"].scalar();
    Json pool = is_same_pool
                    ? old_pool_
                    : Json::object({{"socks5", old_pool_["socks5"]}, {"devices", old_pool_["devices"]}});
    for (const auto& [key, value] : pool_.members()) pool.set(key, value);
    return pool.set("coin", coin_->ticker).set("algo", {}).set("enabled", {}).set("dual", {});
  }

  template <class Question>
  void until_valid(const Question& question) const {
    while (true) {
      try {
        return question();
      } catch (const UsageError& error) {
        print_result(fmt::format("  {}\n", printable(error.what())));
      }
    }
  }

  bool fits(const Coin& coin) const {
    const auto holders = gpus_that_fit(coin, devices_);
    return devices_.empty() || !holders || !holders->empty();
  }

  void show_coins() {
    devices_ = selected_gpus(app_);
    std::vector<Coin> fitting = coins();
    std::erase_if(fitting, [&](const Coin& coin) { return !fits(coin) || coin.needs_asic; });
    print_result(coin_table(fitting, devices_) + '\n');
  }

  // The answers become settings, so that the miner can show its profit too.
  void show_ranking() {
    if (profit_.sources.empty()) {
      until_valid([&] {
        const std::string source = prompt(stop_, "Prices from (whattomine, a file, a URL, or nothing)", "");
        if (!source.empty()) profit_.sources = config::PriceSources::read(Json(source).from("prices"));
      });
    }
    if (!profit_.sources.empty() && profit_.power_cost == 0) {
      until_valid([&] {
        const std::string cost = prompt(stop_, "The price of one kWh (in dollars, for whattomine)", "0");
        profit_.power_cost = config::Amount{0}.read(Json(cost).from("power-cost"));
      });
    }
    print_result(profit_tables(app_, take_inventory(app_.config().devices, Log()).selected, profit_) + '\n');
  }

  // The previous answer is the default.
  void ask(std::string_view key, std::string_view question, const std::string& help) {
    const std::string answer = prompt(stop_, question, printable(pool_[key].scalar()));
    if (lower_case(answer) == "help" || answer == "?") throw UsageError(help);
    pool_.set(key, answer.empty() ? Json() : Json(answer).from(std::string(key)));
  }

  [[noreturn]] void drop(std::string_view key, const std::string& reason) {
    pool_.set(key, {});
    throw UsageError(reason);
  }

  void ask_coin() {
    ask("coin", "Coin",
        "Type the ticker of the coin to mine, from the first column of the list above, or a pair such as "
        "XEL+QTC.");
    const Json answer = pool_["coin"];
    pool_.set("coin", {});
    if (lower_case(answer.scalar()) == "profit" && !devices_.empty()) {
      show_ranking();
      drop("coin", "Now choose a coin or a pair.");
    }
    const Algorithm* const pair =
        config::PairName::is_meant_by(answer) ? config::PairName::read(answer) : nullptr;
    const Coin* coin = nullptr;
    dual_coin_ = pair ? pair_of(pair).value_or(CoinPair{}).dual : nullptr;
    for (const std::string_view name : split(answer.scalar(), '+')) {
      if (const Coin* named = find_coin(trim(name)); named != dual_coin_) coin = named;
    }
    if (!coin) drop("coin", "Give a ticker from the list.");
    const Algorithm* const by_flag = app_.config().algorithm;
    if (by_flag != saved_.algorithm && !coin->is_mined_with(by_flag->first()))
      drop("coin", fmt::format("The flags name something else. Give a coin of {}, or start again without -a.",
                               by_flag->name));
    if (!fits(*coin) && !confirm(stop_, "No GPU here has enough VRAM for it. Keep it anyway?", false))
      drop("coin", "Choose another.");
    if (coin->needs_asic) print_result(fmt::format("  Note that a GPU earns nothing with {}.\n", coin->name));
    pool_.set("coin", dual_coin_ ? CoinPair{coin, dual_coin_}.ticker() : std::string(coin->ticker));
    coin_ = coin;
  }

  void ask_pool() {
    ask("url", "Pool, from its website (HOST:PORT, or stratum+ssl://HOST:PORT)",
        "A pool shares out the work and pays you for it. Choose one for your coin on the web, and copy the "
        "stratum address from its page on how to connect, such as pool.example:3333.");
    const Json url = pool_["url"];
    pool_.set("url", {});
    const config::Url parts = url.is_null() ? config::Url() : config::Url::read(url);
    if (parts.address.host.empty()) throw UsageError("A pool is needed.");
    if (parts.is_node) throw UsageError("That is a node. For solo mining, see docs/pools.md.");
    pool_.set("url", *config::Name::read(url));
  }

  void ask_wallet() {
    pool_.set("worker-id", {});
    ask("user", fmt::format("{} wallet ({})", coin_->ticker, coin_->wallet.description),
        "The pool pays to this address. Copy it from your wallet's Receive page. Never give a private key or "
        "a seed phrase.");
    std::optional<std::string> doubt;
    try {
      const PoolSettings pool = network().pools.front();
      pool_.set("user", pool.user);
      doubt = config::wallet_warning(pool);
    } catch (const UsageError& error) {
      drop("user", pool_["user"].scalar().empty() ? "A wallet is needed." : error.what());
    }
    if (doubt && !confirm(stop_, fmt::format("Careful: {}.\nUse it anyway?", printable(*doubt)), false))
      drop("user", "Copy it from your wallet again.");
  }

  void ask_worker() {
    pool_.set("worker-id", {});
    ask("worker-id", "A name for this rig at the pool, or nothing",
        "The pool's website lists your rigs by their worker names. With one rig, you need none.");
    network();
  }

  // The answers as settings, after the same checks that a file gets for mining.
  NetworkSettings network() const {
    config::Remarks ignored;
    NetworkSettings settings =
        config::merge({Json::object({{"pools", Json::array({main_pool()})}})}, {}, Command::mine, ignored)
            .network;
    check_pool(settings.pools.front());
    return settings;
  }

  App app_;
  const Stop& stop_;
  std::vector<opencl::Device> devices_;
  const Coin* coin_;
  const Coin* dual_coin_ = nullptr;
  Json dual_pool_;
  ProfitSettings profit_ = app_.config().profit;
  Config saved_;                // What the file says without the flags.
  Json old_pool_;               // The file's main pool.
  Json pool_ = Json::object();  // The answers.
};

}  // namespace

ExitStatus run_setup(const App& app) {
  if (!Setup(app).run()) return ExitStatus::done;
  const Invocation mining = read_invocation({"-c", app.invocation.file_to_write.string()});
  report_settings(app.log, mining);
  return mine({mining, app.log, app.shutdown});
}

}  // namespace sluice
