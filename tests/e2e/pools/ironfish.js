// Iron Fish's own node and pool, on a private chain. The node's peer network, telemetry and asset look-ups
// never start. Usage: node ironfish.js SLUICE FOLDER PORT. It prints a line for each block of the chain.
const { execFileSync } = require("node:child_process");
const Module = require("node:module");

const [sluice, dataDir, port] = process.argv.slice(2);

// These native modules serve payouts and peers, and are not built.
const load = Module._load;
Module._load = (name, ...rest) => (["sqlite3", "node-datachannel"].includes(name) ? {} : load(name, ...rest));

// A CPU takes too long to build the real DAG, so the node and the pool judge by the miniature one.
require("@ironfish/rust-nodejs").FishHashContext = class {
  hash(header) {
    const input = Buffer.concat([header, header.subarray(-8)]); // sluice wants the nonce after the header.
    const line = execFileSync(sluice, ["hash", "--cpu", "-a", "fishhash-mini", input.toString("hex")]);
    return Buffer.from(line.toString().slice(0, 64), "hex");
  }
};

const { DEVNET, IronfishSdk, MiningPool } = require("@ironfish/sdk");
const { StratumTcpAdapter } = require("@ironfish/sdk/build/src/mining/stratum/adapters");

async function main() {
  DEVNET.consensus.enableFishHash = 2;
  const sdk = await IronfishSdk.init({
    dataDir,
    configOverrides: {
      miningForce: true,
      poolDifficulty: "131072", // The lowest that it takes.
      nodeWorkers: 0,
      enableRpcIpc: true,
      enableRpcTcp: false,
      enableRpcHttp: false,
      enableListenP2P: false,
      enableTelemetry: false,
      enableAssetVerification: false,
      bootstrapNodes: [],
    },
  });
  const node = await sdk.node({ networkId: DEVNET.id });
  await node.openDB();
  const account = await node.wallet.createAccount("pool", { setDefault: true, createdAt: null, head: null });
  await node.memPool.start();
  await node.rpc.start();
  node.miningManager.onNewBlock.on((block) => console.log(`block ${block.header.sequence} joined the chain`));

  // In place of the pool's database of payouts.
  const shares = {
    start() {},
    submitShare() {},
    submitBlock() {},
    rolloverPayoutPeriod() {},
    createNewPayout() {},
    shareRate: () => 0,
    unconfirmedBlocks: () => [],
    unconfirmedPayoutTransactions: () => [],
  };
  const pool = new MiningPool({ rpc: sdk.client, config: sdk.config, logger: sdk.logger, shares });
  pool.stratum.mount(new StratumTcpAdapter({ logger: sdk.logger, host: "127.0.0.1", port: Number(port) }));
  await pool.start();
  console.log(`ready for ${account.publicAddress}`);
}

main();
