#include "net/pool/judge.h"

#include <algorithm>

#include "net/protocols/common/limits.h"

namespace sluice {
namespace {

constexpr std::size_t remembered_jobs = 16;

Ruling invalid(std::string_view reason) {
  return {Ruling::Kind::invalid, reason};
}

Bytes claimed_input(const Job& job, const Claim& claim) {
  Bytes input = job.input_for(claim.roll, claim.nonce);
  input.resize(input.size() - std::min(claim.input_end.size(), input.size()));
  input.insert(input.end(), claim.input_end.begin(), claim.input_end.end());
  return input;
}

Ruling examine(Hasher& hasher, const Job& job, const Claim& claim, bool replaced) {
  const Digest digest = hasher.hash(claimed_input(job, claim), job.height.value_or(0));
  if ((claim.hash && claim.hash != digest.hash) || (claim.mix && claim.mix != digest.mix))
    return invalid("Wrong hash");
  if (!job.target.met_by(digest.hash, job.algorithm->hash_order)) return invalid("Low difficulty share");
  return replaced ? Ruling{Ruling::Kind::stale, "Stale share"} : Ruling{};
}

}  // namespace

Judge::Judge(Loop& loop, const Algorithm& algorithm)
    : loop_(loop), hasher_(algorithm.make_hasher(algorithm)) {}

void Judge::start_job(Job job) {
  std::erase_if(jobs_, [&](const KnownJob& it) { return it.job.id == job.id; });
  jobs_.push_back({.job = std::move(job)});
  if (jobs_.size() > remembered_jobs) jobs_.pop_front();
}

void Judge::judge(const Claim& claim, OnRuling on_ruling) {
  const auto known =
      std::ranges::find_if(jobs_, [&](const KnownJob& it) { return it.job.id == claim.job_id; });
  if (known == jobs_.end()) return on_ruling(invalid("Unknown job"));
  if (cases_.size() >= limits::unanswered_shares) return on_ruling(invalid("Too many shares at once"));
  if (!known->claimed.insert(sha256(claimed_input(known->job, claim))).second)
    return on_ruling(invalid("Duplicate share"));

  const bool replaced = &*known != &jobs_.back();
  cases_.push_back(
      {[job = known->job, claim, replaced](Hasher& hasher) { return examine(hasher, job, claim, replaced); },
       std::move(on_ruling)});
  if (cases_.size() == 1) hear_first_case();
}

void Judge::hear_first_case() {
  const auto ruling = std::make_shared<Ruling>();
  loop_.run_in_background(
      [ruling, hasher = hasher_, work = cases_.front().examine] { *ruling = work(*hasher); },
      [this, ruling, self = lifetime_.watch()] {
        if (self.expired()) return;
        const Case heard = std::move(cases_.front());
        cases_.pop_front();
        if (!cases_.empty()) hear_first_case();
        heard.on_ruling(*ruling);
      });
}

}  // namespace sluice
