#include "crypto/cryptonight/variant.h"

#include <algorithm>
#include <stdexcept>

#include "crypto/cryptonight/final_hashes.h"
#include "crypto/cryptonight/scratchpad.h"
#include "crypto/words.h"

namespace sluice::cryptonight {
namespace {

Cell cell_of(const keccak::State& state, std::size_t index) {
  return {state[2 * index], state[2 * index + 1]};
}

// The eight cells of the state that fill the scratchpad, and later absorb it.
class AesCells {
 public:
  AesCells(const keccak::State& state, std::size_t key_cell)
      : keys_(round_keys(cell_of(state, key_cell), cell_of(state, key_cell + 1))) {
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = cell_of(state, 4 + i);
  }

  void encrypt() {
    for (const Cell& key : keys_) {
      for (Cell& cell : cells) cell = aes_round(cell, key);
    }
  }

  void mix() {
    const Cell first = cells[0];
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] ^= i + 1 < cells.size() ? cells[i + 1] : first;
  }

  void stir() {
    for (int round = 0; round < 16; ++round) {
      encrypt();
      mix();
    }
  }

  std::array<Cell, 8> cells;

 private:
  std::array<Cell, 10> keys_;
};

class CryptoNightHasher final : public Hasher {
 public:
  explicit CryptoNightHasher(const Algorithm& algorithm)
      : min_input_(algorithm.min_input),
        variant_(std::any_cast<Variant>(algorithm.parameters)),
        pad_(variant_.cells()) {}

  Digest hash(ByteView input, std::uint64_t height) override {
    if (input.size() < min_input_) throw std::invalid_argument("the input is too short for this variant");
    const bool is_gpu = variant_.base == Base::gpu;
    keccak::State state = keccak::absorb(input, keccak::rate_256);
    is_gpu ? fill_by_keccak(state) : fill(state);
    (is_gpu ? run_float_loop : run_integer_loop)({variant_, state, input, height, pad_});
    absorb(state);

    const ByteView bytes = bytes_in(state);
    return {is_gpu ? little_words<Hash>(bytes)
                   : std::array{blake256, groestl256, jh256, skein512_256}[bytes[0] % 4](bytes)};
  }

 private:
  void fill(const keccak::State& state) {
    AesCells run(state, 0);
    if (variant_.has(heavy)) run.stir();
    for (auto place = pad_.begin(); place != pad_.end(); place = std::ranges::copy(run.cells, place).out)
      run.encrypt();
  }

  void fill_by_keccak(const keccak::State& state) {
    std::uint64_t piece = 0;
    for (auto place = pad_.begin(); place != pad_.end();) {
      keccak::State copy = state;
      copy[0] ^= piece++;
      for (const std::size_t cells : {10, 11, 11}) {
        keccak::permute(copy);
        for (std::size_t i = 0; i < cells; ++i) *place++ = cell_of(copy, i);
      }
    }
  }

  void absorb(keccak::State& state) const {
    const bool heavily = variant_.absorbs_heavily();
    AesCells run(state, 2);
    for (int pass = 0; pass < (heavily ? 2 : 1); ++pass) {
      for (auto place = pad_.begin(); place != pad_.end();) {
        for (Cell& cell : run.cells) cell ^= *place++;
        run.encrypt();
        if (heavily) run.mix();
      }
    }
    if (heavily) run.stir();
    for (std::size_t i = 0; i < run.cells.size(); ++i) {
      state[8 + 2 * i] = run.cells[i].lo;
      state[9 + 2 * i] = run.cells[i].hi;
    }
    keccak::permute(state);
  }

  std::size_t min_input_;
  Variant variant_;
  std::vector<Cell> pad_;
};

constexpr std::uint32_t kib = 1 << 10, mib = 1 << 20;

Algorithm describe(std::string_view name, const Variant& variant, std::vector<std::string_view> aliases,
                   const KnownAnswer& known_answer) {
  return {.name = name,
          .aliases = std::move(aliases),
          .family = "cryptonight",
          .dialect = "cryptonote",
          .min_input = variant.base == Base::v1 ? 43U : 1U,  // Its tweak reads bytes 35 to 42.
          .max_input = max_input,
          .nonce = {.offset = 39, .size = 4},
          .hash_order = ByteOrder::little,
          .needs_height = variant.base == Base::r,
          .known_answer = known_answer,
          .parameters = variant,
          .make_hasher = hasher_of_type<CryptoNightHasher>};
}

}  // namespace

std::vector<Algorithm> algorithms() {
  return {
      describe("cn/0", {2 * mib, 0x80000, Base::v0}, {"cn", "cryptonight", "cryptonight/0"},
               {"6f235549ed3097fc8dd416b22f8c66de8b835bd87b5d52eeb498277e4610428b1485ca83b03a"
                "ae4b7f6ab12d7fec4dd8691ccb0002e49f7aebebe81162679af8c904b10d241307b695089154",
                "c4ea7d7a79d404ad5928cbafe37b3078df2218a6d19867f383439d7fbf8340c8"}),
      describe("cn/1", {2 * mib, 0x80000, Base::v1},
               {"cryptonight/1", "cryptonight-monerov7", "cryptonight_v7"},
               {"469ce68d53d4be210ed9d08ecbf1c42560b170def7d4485d5b4df880f59b75cdb315c745b800"
                "317f0bdf6a3a27a68aa820cdf125c006368b763519a94085e8de145a532a648a68f366f381b8",
                "7a847710d71088922b36919dbdd4f9d8796720a33bf9015fc239069b31fb81d2"}),
      describe("cn/2", {2 * mib, 0x80000, Base::v2},
               {"cryptonight/2", "cryptonight-monerov8", "cryptonight_v8"},
               {"f0b24fc235b404cfda0986f09e35b2422ed97d92420da85f34ddd0b9c7c62dd62926031bd429"
                "87fcfc4edaeb051a41d8cb0229b1f8501de08faa9d11c6c0a8aee7a3a75204cc22bc6f9c0745",
                "3a2f7d2d169f34e52b3193ee0632c67a651040c48e5b10e2a22c076ffff77692"}),
      describe("cn/r", {2 * mib, 0x80000, Base::r}, {"cryptonight/r", "cryptonight_r"},
               {"0b3aea21573ef1f7299e87f5af155211f30f212d9db237ca6dc41123591dd2f8ccda126b9384"
                "875c143c95afc9a5b0c822e70a70a9a71831c04ada15a15a51abadb0afae521101b3fe156818",
                "799e9922ec3e6b2375040145b5ac50e4bfd6257be2530b258c3d493eee89fb66", 1806260}),
      describe("cn/fast", {2 * mib, 0x40000, Base::v1},
               {"cryptonight/fast", "cryptonight-fast", "cryptonight/msr", "cn/msr", "cryptonight_masari"},
               {"c38739504e4d50049e24eaac89a8342156d833b73bef11be7e3fbec9e41e1cd69d05c16b21af"
                "8e1ae5e04ff63f32fd20a16f2fea275e4e6c5cfeee9adb4d995aa9be20235301ff5dda648cd4",
                "a6c9eb9b80be0184a41fea3cd14bb9ee487c948587dc6258adeb83f9dc11a0d9"}),
      describe("cn/half", {2 * mib, 0x40000, Base::v2},
               {"cryptonight/half", "cryptonight-half", "cryptonight_v8_half"},
               {"ed97b7dc85781909a15274ff228a8afbbf91bf5d69cfed93ecf644cb934bd5318232ffa31a1b"
                "6e3add818f868ef3e5199f7cb4c082e6ef4862bb8bcda4189e357265abe77c2fa3bbd0112da5",
                "725f9c4ffb55e4d02fecebb2db6d98ae938f8766b4ac42b435f3f892f3cfccaf"}),
      describe("cn/xao", {2 * mib, 0x100000, Base::v0},
               {"cryptonight/xao", "cryptonight-xao", "cryptonight_alloy"},
               {"d9b79df770dee3e6f8d10eba8886bd427fa4bbe5a717a69483dc2ee8cd77b152fb77eea467e3"
                "117311d39de536929d4b40170925396c47ba1325e9a31ccc49c1cb5343d18a48da6cf840f59f",
                "bd5261971b7fd08f01ad21837d3ace31bca4a737a3ae8e75e2286584565a8d86"}),
      describe("cn/rto", {2 * mib, 0x80000, Base::v1, fold}, {"cryptonight/rto", "cryptonight-rto"},
               {"56fa1517987409c7517bd151e80d14b954e126f5cb91abf3a5375f08826c27c46ca7930ed4cd"
                "5f7749a75bf8549ae10fa234c9fab75f7c69948328221d00c4329e7d18080f6ded93cbd442af",
                "4ae73d585a6ecace4eef40e9f790fe8bc4a0333a078e814c98ab0e6bcdd62936"}),
      describe("cn/rwz", {2 * mib, 0x60000, Base::v2, reverse},
               {"cryptonight/rwz", "cryptonight-rwz", "cryptonight_v8_reversewaltz"},
               {"9672c6f4d5c55b0d007f28923ffbec85e16a3390755f07c2ddec0de59c05bb176f602988f5f0"
                "f8c286e73a73cf694eaff68469efc14b55ade61ce5cbe144bb92dadcd3dbfe12e5c9316ae28f",
                "9a63cfbff47c441d1a65bb391945674ee67f3fa385a930c5d10a130b28cd53bc"}),
      describe("cn/zls", {2 * mib, 0x60000, Base::v2},
               {"cryptonight/zls", "cryptonight-zls", "cryptonight_v8_zelerius"},
               {"d3387f0928f20332fa32db6e1b480ed71b07859c49a1a10145eff794c6c215ce221739d9a3f8"
                "497db46e644eda085b747f5135b28be89a2bdaba39a35fff4f1268502f192d87f124f7d5bc39",
                "9fba9c8e040a2708925b3ebd2923f88685be082fc9b916e644a78174b3b2b4d0"}),
      describe("cn/double", {2 * mib, 0x100000, Base::v2},
               {"cryptonight/double", "cryptonight-double", "cryptonight_v8_double"},
               {"2b66e558dad1c436b714c75ba2e7eaa14407ae23fd43857a91a4f27c5a01b3ecdecc60be80d4"
                "802f4d65b922a8c19400bef533eb1e16d05833d3209cbcc70cd4b6295f0706b54381278234c7",
                "e3bbba93d27e3c3189fc2dbd5e5214a3599694656fb14c20d849ff465b20803c"}),
      describe(
          "cn/ccx", {2 * mib, 0x40000, Base::v0, ccx},
          {"cryptonight/ccx", "cryptonight-ccx", "cryptonight/conceal", "cn/conceal", "cryptonight_conceal"},
          {"85d7b0a2bac774415b5ed65354809cf29b20d3178953168d3d9f538abcba93470558485f0197"
           "b6e5767483171b0c34464d9cdfb6b56592c52949ef897ad5aa4457652561dcbbae6647b537e1",
           "13e6e4a3c29c49449e2458aed4f2d5609a02fe311f8fe77977be3a4d2bdb6752"}),
      describe("cn-lite/0", {mib, 0x40000, Base::v0},
               {"cn-lite", "cn-light", "cryptonight-lite", "cryptonight-light", "cryptonight-lite/0",
                "cryptonight_lite"},
               {"1fcab8303614f57d503d5bd6f53740ea376536174caed8fd9931401f35a9480af6d1ac4aa801"
                "b0a075fd5b6fac0dddfa61703a19cfbd484c7abbc0545e5ed1f2c357e525ae7c2dcdcbb2254d",
                "c3983dde96bb6605a6556d2e796fa274cd2e9cafcba3ee6da5cfd0cdff1dc8cd"}),
      describe("cn-lite/1", {mib, 0x40000, Base::v1},
               {"cryptonight-lite/1", "cryptonight-aeonv7", "cryptonight_lite_v7"},
               {"50e6706435f40f226770b5fe7e56ff2ae03ff6bd2799fa9f8e65b56646bcec6847786bc7ef07"
                "82183453b55b5272d9b81a984d2171e433abe63707390d196380b1547d1c1bac516889191535",
                "4d379fcfa27375ca29fc8d2aaca045b33c665247578b23bc367738f17eb6a3fb"}),
      describe("cn-heavy/0", {4 * mib, 0x40000, Base::v0, heavy},
               {"cn-heavy", "cryptonight-heavy", "cryptonight-heavy/0", "cryptonight_heavy"},
               {"2bdea4d777e463c6d900065d41bba863455cfc7769cee54a03c3dc3d0bc5fcfd0047e1a62914"
                "aec1cf86dcb448f4c18677271f4dc2a826efbef36b20b1a3a0b4444dd4c86fccd38bb78735ed",
                "28f323b66aeae3621aa41181263c55e16c5827fd8c59a4967cb4ccc5f8e2a31b"}),
      describe("cn-heavy/tube", {4 * mib, 0x40000, Base::v1, heavy | tube | fold},
               {"cryptonight-heavy/tube", "cryptonight-bittube2", "cryptonight_bittube2"},
               {"f3003740e9bfef47e59e5b50595f2229c7a3945e33423a7a8981406426ab412ed3f56c31382a"
                "e504fb5e838b816300b692bbb723eb1da08bcc0dac6066840857e0aa3148ab1a6ce84cbe0cef",
                "bda5ffb0312ff8baf54bf6f5c9cb02c42bde8ac5fea815eb0b56b505a1afe580"}),
      describe("cn-heavy/xhv", {4 * mib, 0x40000, Base::v0, heavy | xhv},
               {"cryptonight-heavy/xhv", "cryptonight-xhv", "cryptonight_haven"},
               {"9d58c5012513df99462a331cd3ad67824d329450dbf5b229aba4a8f091fcf6127640e7bc5813"
                "0d22f4977582951c4b37ebe9d8be20118f6f21c5db6fa3f5d11004b328e358454edb21e5fa63",
                "cb818cb6e367f381dbf3cfe929b41131060ee2a349af84606f6bb665f7f28c52"}),
      describe("cn-pico", {256 * kib, 0x10000, Base::v2, 0, 128 * kib},
               {"cn-pico/0", "cn-pico/trtl", "cn-trtl", "cryptonight-trtl", "cn-ultralite", "cn_turtle",
                "cryptonight-pico", "cryptonight-pico/trtl", "cryptonight-turtle", "cryptonight-ultralite",
                "cryptonight_turtle"},
               {"09ca39cb41953d155a0b1f9269b9c5e93127c282f389b1f4ed0603abd860dc1f6fbab6fda063"
                "a1ab3dec090303bf3491c2f029da8a91befcc274e04b29b58d2797d5be48617a4eb46d819bcf",
                "d786de06e92c88650143b54abfacf25e34a6f26f73f1ed9f0e37319ee6d19adb"}),
      describe("cn-pico/tlo", {256 * kib, 0x10000, Base::v2},
               {"cn/ultra", "cryptonight-tlo", "cn-talleo", "cn_talleo", "cryptonight-pico/tlo",
                "cryptonight/ultra", "cryptonight-talleo", "cryptonight_talleo"},
               {"65e9276727bcfa862aea1a240aca6fc308780c096f7b1977f3de8722edca02066f204a10763d"
                "48a0952d8775bebcd2cbe13800f834b200c6e240bcbef6c4822407c04a410497e9692fa61b7b",
                "f3d2c133f18f8f88f74a5a3633d4b92984832ab3cdf84f9b94c73bd96a064772"}),
      describe("cn/upx2", {128 * kib, 0x4000, Base::v2, reverse},
               {"cryptonight/upx2", "cryptonight-upx2", "cryptonight-upx/2", "cn-extremelite/upx2"},
               {"72f09b5bb47fbe188372f84c30993fe4d41449846a0cdaa30bb676fd25cf3b48999bdc5ebe87"
                "168343b62056bdfc6eafa1e521ca7675aba841973eec48b353c72c6ba5fbfd67e608287494aa",
                "34c83b7de7b7969e92a3a9caf10c886ba68a1a5cd12ec18c56c3d43222041de3"}),
      describe("cn/gpu", {2 * mib, 0xc000, Base::gpu}, {"cryptonight/gpu", "cryptonight_gpu"},
               {"7434755b1af4bba1854078caacccad5bbbfed2fa826074c625422f94966ee61d7181a8a02ce3"
                "4cdd6111658529633be4b54f0281cc68dafc566e9fb3fc719153f9c4df05b908de5e98d97217",
                "13be55e969f9c7c65f5dd192c50d01544f6204a79c003089d076f082224f0bd0"}),
  };
}

}  // namespace sluice::cryptonight
