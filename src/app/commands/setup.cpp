#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "app/commands.h"
#include "app/commands/coin_chart.h"
#include "app/commands/questions.h"
#include "app/reports/report.h"
#include "base/json.h"
#include "base/text.h"
#include "config/formats.h"
#include "config/merge.h"
#include "config/wallets.h"
#include "net/pool/client.h"
#include "platform/files.h"

namespace sluice {
namespace {

// Whether the pool gives work for this login. The log says why not.
bool gives_work(const App& app, const NetworkSettings& network) {
  Loop loop;
  bool has_job = false;
  const auto end = [&] { loop.stop(); };
  const Client client(loop, network, app.log,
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

class Setup {
 public:
  // Its log stays in step with the questions.
  explicit Setup(const App& app)
      : app_{app.invocation,
             Log([](Level, const std::string& line) { print_result("  " + line + '\n'); },
                 app.config().log.verbose),
             app.shutdown},
        questions_(app.shutdown.stop()) {}

  // Whether it wrote the file, and the user wants to mine at once.
  bool run() {
    const Invocation& invocation = app_.invocation;
    if (invocation.offered_for && !questions_.confirm("No pool is set up yet. Set one up now?", true))
      throw UsageError(*invocation.offered_for);
    const std::filesystem::path& path = invocation.file_to_write;
    const bool is_replaced = is_taken(path);
    if (is_replaced && !may_replace(path)) return false;
    show_coins();
    if (const Coin* named = app_.config().coin) pool_.set("coin", named->ticker);
    do {
      until_sound([&] { ask_coin(); });
      until_sound([&] { ask_pool(); });
      until_sound([&] { ask_wallet(); });
      until_sound([&] { ask_worker(); });
      print_result("Trying the login...\n");
    } while (!gives_work(app_, network()) &&
             questions_.confirm("The pool gave no work. Change the answers, rather than save them?", true));
    if (!is_replaced && is_taken(path) && !may_replace(path)) return false;
    store_file(
        path, "// docs/settings.md has the other settings, such as backup pools and limits for the cards.\n" +
                  file().pretty() + '\n');
    print_result(fmt::format("Wrote {}.\n", printable(std::filesystem::absolute(path).string())));
    return questions_.confirm("Start mining now?", true);
  }

 private:
  static bool is_taken(const std::filesystem::path& path) {
    std::error_code unknown;
    return std::filesystem::exists(path, unknown);
  }

  bool may_replace(const std::filesystem::path& path) const {
    if (questions_.confirm(fmt::format("{} exists. Replace it?", printable(path.string())), false))
      return true;
    print_result("It stays. \"sluice setup -c FILE\" writes another file.\n");
    return false;
  }

  template <class Question>
  void until_sound(const Question& question) const {
    while (true) {
      try {
        return question();
      } catch (const UsageError& error) {
        print_result(fmt::format("  {}\n", printable(error.what())));
      }
    }
  }

  bool fits(const Coin& coin) const {
    const auto holders = holders_of(coin, devices_);
    return devices_.empty() || !holders || !holders->empty();
  }

  void show_coins() {
    devices_ = devices_to_chart(app_);
    std::vector<Coin> fitting = coins();
    std::erase_if(fitting, [&](const Coin& coin) { return !fits(coin); });
    print_result(coin_chart(fitting, devices_) + '\n');
  }

  // The last answer is the usual one.
  void ask(std::string_view key, std::string_view question) {
    pool_.set(key, Json(questions_.ask(question, printable(pool_[key].scalar()))).from(std::string(key)));
  }

  [[noreturn]] void drop(std::string_view key, const std::string& reason) {
    pool_.set(key, {});
    throw UsageError(reason);
  }

  void ask_coin() {
    ask("coin", "Coin");
    const Coin* const coin = find_coin(pool_["coin"].scalar());
    if (!coin) drop("coin", "Give a ticker from the list.");
    // The flags win over the file once mining starts.
    const Config& flags = app_.config();
    if (flags.coin ? flags.coin != coin : flags.algorithm && !coin->is_mined_with(*flags.algorithm))
      drop("coin", "The flags name something else. Give that, or start again without --coin and -a.");
    if (!fits(*coin) && !questions_.confirm("No GPU here has the memory for it. Keep it anyway?", false))
      drop("coin", "Choose another.");
    pool_.set("coin", coin->ticker);
    coin_ = coin;
  }

  void ask_pool() {
    ask("url", "Pool, from its website (HOST:PORT, or stratum+ssl://HOST:PORT)");
    const Json url = pool_["url"];
    pool_.set("url", {});
    const config::Url parts = config::Url::read(url);
    if (parts.address.host.empty()) throw UsageError("A pool is needed.");
    if (parts.is_node) throw UsageError("That is a node. For solo mining, see docs/pools.md.");
    pool_.set("url", *config::Name::read(url));
  }

  void ask_wallet() {
    pool_.set("worker-id", {});
    ask("user", fmt::format("{} wallet ({})", coin_->ticker, coin_->wallet.description));
    std::optional<std::string> doubt;
    try {
      const PoolSettings pool = network().pools.front();
      pool_.set("user", pool.user);
      doubt = config::doubt_about_wallet(pool);
    } catch (const UsageError& error) {
      drop("user", pool_["user"].scalar().empty() ? "A wallet is needed." : error.what());
    }
    if (doubt && !questions_.confirm(fmt::format("Careful: {}.\nUse it anyway?", printable(*doubt)), false))
      drop("user", "Copy it from your wallet again.");
  }

  void ask_worker() {
    const std::string name = questions_.ask("A name for this rig at the pool, or nothing");
    pool_.set("worker-id", name.empty() ? Json() : Json(name).from("worker"));
    network();
  }

  Json file() const {
    Json pool = Json::object();
    for (const auto& [key, value] : pool_.members()) {
      if (!value.is_null()) pool.add(key, value);
    }
    return Json::object({{"pools", Json::array({pool})}});
  }

  // By the same checks as when the file is read for mining.
  NetworkSettings network() const {
    config::Remarks unheard;
    NetworkSettings settings = config::merge({file()}, Json::object(), {}, Command::mine, unheard).network;
    check_pool(settings.pools.front());
    return settings;
  }

  App app_;
  Questions questions_;
  std::vector<opencl::Device> devices_;
  const Coin* coin_ = nullptr;
  Json pool_ = Json::object();
};

}  // namespace

ExitStatus set_up(const App& app) {
  if (!Setup(app).run()) return ExitStatus::done;
  std::vector<std::string> arguments = app.invocation.arguments;
  arguments.erase(std::ranges::find(arguments, "setup"));
  const Invocation mining = read_invocation(arguments);
  report_settings(app.log, mining);
  return mine({mining, app.log, app.shutdown});
}

}  // namespace sluice
